#pragma once

/// What `--help` says below each command's options. Lines fit 80 columns.
namespace interlude::native::help {

inline constexpr const char* program = R"(Examples:
  interlude setup
  interlude demo
  interlude list github
  interlude call github search_issues query=is:open
  interlude status

Servers come from ~/.config/interlude/mcp.json, then from .mcp.json,
.vscode/mcp.json and .cursor/mcp.json in the workspace.

Exit codes:
  0    done
  1    the server or the tool reported an error, or a check failed
  2    the command line or the arguments are wrong
  3    the server is unknown, misconfigured or unreachable
  4    declined, blocked, withdrawn, expired or not trusted
  5    a person is needed, and there is no terminal to ask on
  6    timed out or cut off; the tool may have run
  130  cancelled with Ctrl-C

`interlude COMMAND --help` has more. NO_COLOR turns colours off.)";

inline constexpr const char* setup =
    R"(It puts `interlude mcp` around each server in the agents' user-level files,
shows the change and asks. The agents are claude-code, codex, gemini, opencode,
cursor and claude-desktop.

Examples:
  interlude setup
  interlude setup --dry-run codex
  interlude setup --undo)";

inline constexpr const char* demo =
    R"(It needs no configuration, account or network. With no terminal it approves its
own page, and prints each step.

Examples:
  interlude demo
  interlude call interlude-demo connect_calendar)";

inline constexpr const char* list = R"(Examples:
  interlude list
  interlude list github --json | jq -r '.tools[].name')";

inline constexpr const char* call =
    R"(The result goes to stdout, and questions to the terminal. With no terminal, a
call that needs you ends at once with exit code 5.

A value has the type that the tool's schema gives its key. Repeat a key to fill
a list, or write key:=JSON to give the value exactly.

Examples:
  interlude call github search_issues query=is:open perPage=5
  interlude call interlude-demo echo '{"text": "hello"}'
  interlude call mail send @message.json
  jq -n '{query: "is:open"}' | interlude call github search_issues - --json)";

inline constexpr const char* read = R"(Examples:
  interlude read notes
  interlude read notes notes://today)";

inline constexpr const char* prompt = R"(Examples:
  interlude prompt github
  interlude prompt github review_pull number=12)";

inline constexpr const char* add =
    R"(Write ${input:ID} in place of a key, in single quotes. It is asked for when it
is first needed, and stays out of the file and of your shell's history.

Examples:
  interlude add linear https://mcp.linear.app/mcp
  interlude add search search.example.com/mcp -H 'X-Api-Key: ${input:search}'
  interlude add notes -e 'TOKEN=${input:notes}' -- npx -y notes-server)";

inline constexpr const char* remove =
    R"(The rest of the file stays as it is. You are signed out of the server, unless
an agent still uses that sign-in.

Example:
  interlude remove notes)";

inline constexpr const char* import =
    R"(It reads the user-level files of other editors and agents, and changes none.

Examples:
  interlude import
  interlude import github linear
  interlude import --all --from ~/.cursor/mcp.json)";

inline constexpr const char* secret =
    R"(An answer is kept with your sign-ins, and holds in every editor, agent and
command. It belongs to the first config file here that declares its id. To
choose another, add --config FILE.

Examples:
  interlude secret set api-key
  pass show search | interlude secret set api-key
  interlude secret list)";

inline constexpr const char* status =
    R"(It lists the editors and agents that run Interlude, each with its servers.

Example:
  interlude status)";

inline constexpr const char* history =
    R"(The calls of every editor, agent and command are listed, newest last. No
arguments, results or links are kept.

Examples:
  interlude history
  interlude history github --json | jq '.events[] | select(.outcome != "ok")')";

inline constexpr const char* log =
    R"(It shows the server's stderr and log messages, and why it failed to start. They
go only to a terminal, since a model may be reading a pipe.

Example:
  interlude log github)";

inline constexpr const char* completion =
    R"help(An install puts these scripts where shells find them. Otherwise, add one of
these lines to your shell's start-up file.

Examples:
  interlude completion fish | source
  eval "$(interlude completion bash)"
  eval "$(interlude completion zsh)")help";

inline constexpr const char* login =
    R"(Over SSH, choose "Copy link", and paste back the address at which the
browser ends.

Example:
  interlude login linear)";

inline constexpr const char* logout =
    R"(The server may also be one that `interlude setup` has wrapped.

Example:
  interlude logout linear)";

inline constexpr const char* trust =
    R"(A server from a workspace's file does nothing until you have seen all of its
entry and trusted it. Any change to the entry asks again.

Examples:
  interlude trust
  interlude trust database
  interlude trust revoke database)";

inline constexpr const char* revoke = R"(Examples:
  interlude trust revoke database
  interlude trust revoke database --file ~/old-project/.mcp.json)";

inline constexpr const char* inbox =
    R"(It asks each open question in turn. Links are shown, and answers taken, only on
a terminal; anywhere else it lists who waits for what.

Examples:
  interlude inbox
  interlude inbox --watch
  interlude inbox --json)";

inline constexpr const char* doctor =
    R"(It starts your own and trusted servers, asks nothing, and opens no browser.

Example:
  interlude doctor --json | jq '.checks[] | select(.status != "ok")')";

inline constexpr const char* check_url =
    R"(Nothing is looked up or fetched. The exit code is 1 for a blocked link.

Examples:
  interlude check-url -- https://login.example.com/authorize
  interlude check-url --server-url https://mcp.example.com -- http://localhost/)";

inline constexpr const char* mcp =
    R"(Give this to an agent as a stdio server. Its servers' questions appear in your
editor, in the agent, in `interlude inbox` or on the desktop. With a command
after --, or with --url, it stands in for that one server.

Examples:
  interlude mcp --name notes -- npx -y notes-server
  interlude mcp --name mail --url https://mail.example.com/mcp
  interlude mcp
  interlude mcp --server github --answer-within 25)";

inline constexpr const char* serve = R"(Editors start this themselves, as a language server.

Example:
  interlude serve --stdio)";

}  // namespace interlude::native::help
