#pragma once

/// What `--help` says below each command's options. Lines fit 80 columns.
namespace interlude::native::help {

inline constexpr const char* program = R"(Examples:
  interlude demo
  interlude list github
  interlude call github search_issues '{"query": "is:open"}'
  interlude doctor

Servers come from ~/.config/interlude/mcp.json, then from .mcp.json,
.vscode/mcp.json and .cursor/mcp.json in the working directory.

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

Examples:
  interlude call interlude-demo echo '{"text": "hello"}'
  interlude call mail send @message.json
  jq -n '{query: "is:open"}' | interlude call github search_issues - --json)";

inline constexpr const char* login =
    R"(Over SSH, choose "Open it myself", and paste back the address at which the
browser ends.

Example:
  interlude login linear)";

inline constexpr const char* logout = R"(Example:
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
editor, in the agent, in `interlude inbox` or on the desktop.

Examples:
  interlude mcp
  interlude mcp --server github --answer-within 25)";

inline constexpr const char* serve = R"(Editors start this themselves, as a language server.

Example:
  interlude serve --stdio)";

}  // namespace interlude::native::help
