#include "unit/config/backend.h"

namespace interlude::config {
namespace {

std::unique_ptr<Attempt> prepare_argument(Backend& backend, std::string_view argument) {
  backend.sources.folders = {"/work/app", "/work/lib"};
  backend.host.variables = {{"A", "a \"1\""}, {"EMPTY", ""}, {"NESTED", "${A}"}, {"BOTH", "ours"}};
  return backend.prepare_entry(
      concat(R"({"command": "x", "env": {"BOTH": "its"}, "args": [")", argument, R"("]})"));
}

TEST(Variables, AreFilledIn) {
  const std::pair<const char*, const char*> cases[] = {
      {"${A}/${env:A}", R"(a "1"/a "1")"},
      {"[${EMPTY}]", "[]"},
      {"${UNSET:-x} ${EMPTY:-y} ${env:UNSET:-z} [${UNSET:-}]", "x y z []"},
      {"${A:-${UNSET}}", R"(a "1")"},
      {"${UNSET:-${userHome}/x}", "/home/user/x"},
      {"${UNSET:-https://a.example:1}", "https://a.example:1"},
      {"${NESTED}", "${A}"},
      {"${BOTH} ${env:BOTH}", "its ours"},
      {"${workspaceFolder}${/}a${pathSeparator}b", "/work/app/a/b"},
      {"${workspaceFolder:lib} ${workspaceFolderBasename} ${cwd}", "/work/lib app /work/app"},
      {"${CLAUDE_PROJECT_DIR}", "/work/app"},
      {"~/notes", "/home/user/notes"},
      {"~other a~/b", "~other a~/b"},
      {"$A $(id) ${1} ${A%.*} ${A $${A} $", "$A $(id) ${1} ${A%.*} ${A ${A} $"},
  };
  for (const auto& [argument, expected] : cases) {
    Backend backend;
    EXPECT_THAT(prepare_argument(backend, argument)->command().arguments, ElementsAre(expected));
  }
}

TEST(Variables, OneThatIsMissingIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"${A}${TOKEN}", "needs the variable TOKEN, which is not set"},
      {"${env:TOKEN}", "needs the variable TOKEN, which is not set"},
      {"${workspaceFolder:docs}", R"(needs the workspace folder "docs")"},
      {"${config:editor.x}", "uses ${config:...}"},
      {"${input:key}", R"(needs the input "key", which is not declared)"},
  };
  for (const auto& [argument, expected] : cases) {
    Backend backend;
    EXPECT_THAT(prepare_argument(backend, argument)->error().message,
                AllOf(HasSubstr(expected), HasSubstr("\"mail\""), Not(HasSubstr("\"1\""))));
  }

  Backend backend;
  backend.sources.folders = {};
  EXPECT_THAT(backend.prepare_entry(R"({"command": "${workspaceFolder}/x"})")->error().message,
              HasSubstr("open a folder first"));
}

TEST(Variables, CommandsAndFolders) {
  const std::pair<const char*, Command> cases[] = {
      {R"({"command": "x", "args": [1.10, true, ""], "env": {"PORT": 80, "ON": false}})",
       {"x", {"1.10", "true", ""}, {{"ON", "false"}, {"PORT", "80"}}, "/work/app"}},
      {R"({"command": "./run", "cwd": "tools"})",
       {"/work/app/tools/run", {}, {}, "/work/app/tools"}},
      {R"({"command": "~/run", "cwd": "~"})", {"/home/user/run", {}, {}, "/home/user"}},
      {R"({"command": "K=v npx -y 'a b' c\\ d", "args": ["e f"]})",
       {"npx", {"-y", "a b", "c d", "e f"}, {{"K", "v"}}, "/work/app"}},
      {R"({"command": ["uvx", "a b"]})", {"uvx", {"a b"}, {}, "/work/app"}},
      {R"({"command": "${SPACED} ${SPACED}"})", {"a b", {"a b"}, {}, "/work/app"}},
      {R"({"command": "/opt/it's here/run"})", {"/opt/it's here/run", {}, {}, "/work/app"}},
      {R"({"command": "/opt/not here/run"})", {"/opt/not here/run", {}, {}, "/work/app"}},
      {R"({"command": "/bin/node /srv/a.js"})", {"/bin/node", {"/srv/a.js"}, {}, "/work/app"}},
  };
  for (const auto& [entry, expected] : cases) {
    Backend backend;
    backend.host.variables["SPACED"] = "a b";
    backend.files.contents = {{"/opt/it's here/run", ""}, {"/bin/node", ""}};
    EXPECT_EQ(backend.prepare_entry(entry)->command(), expected) << entry;
  }
}

TEST(Variables, AnEnvFileComesBeforeEnv) {
  Backend backend;
  backend.files.put("/work/app/.env", "A=file\nB=file\n");
  const Command command =
      backend
          .prepare_entry(
              R"({"command": "x", "envFile": ".env", "env": {"B": "entry", "C": "${A}"}})")
          ->command();
  EXPECT_EQ(command.environment,
            (decltype(command.environment){{"A", "file"}, {"B", "entry"}, {"C", "file"}}));

  const HttpAddress address = backend
                                  .prepare_entry(R"({"url": "https://a.example/${A}",
    "envFile": "${workspaceFolder}/.env", "headers": {"Key": "Bearer ${env:B}"}, "caFile": "~/ca.pem"})")
                                  ->http();
  EXPECT_EQ(address,
            (HttpAddress{
                "https://a.example/file", false, {{"Key", "Bearer file"}}, "/home/user/ca.pem"}));

  EXPECT_THAT(backend.prepare_entry(R"({"command": "x", "envFile": "none.env"})")->error().message,
              HasSubstr("none.env, which does not exist"));
}

TEST(Variables, ACommandGivesItsOutput) {
  for (const char* value : {"${cmd: pass ${A} '${A}'}", "$: pass ${A} '${A}'"}) {
    Backend backend;
    backend.host.variables["A"] = "; reboot";
    const auto attempt =
        backend.prepare_entry(concat(R"({"command": "x", "env": {"KEY": ")", value, R"("}})"));
    const Command& run = backend.processes.last().command;
    EXPECT_THAT(
        run.arguments,
        ElementsAre("-c",
                    R"(exec </dev/null; pass "${INTERLUDE_VALUE_5}" ''"${INTERLUDE_VALUE_11}"'')"));
    EXPECT_EQ(run.environment.at("INTERLUDE_VALUE_5"), "; reboot");

    backend.processes.last().stdio.inject("s3cret\n");
    backend.processes.last().exit("exited with status 0");
    backend.clock.settle();
    EXPECT_EQ(attempt->command().environment.at("KEY"), "s3cret");
    EXPECT_EQ(backend.processes.children.size(), 1U);
  }
}

TEST(Variables, ACommandThatGoesWrongIsEnded) {
  const std::pair<void (*)(Backend&), const char*> cases[] = {
      {[](Backend& backend) { backend.processes.last().exit(); }, "exited with status 1"},
      {[](Backend& backend) { backend.clock.advance(std::chrono::minutes(2)); }, "two minutes"},
      {[](Backend& backend) { backend.processes.last().stdio.inject(std::string(65'536, 'x')); },
       "64 KiB"},
  };
  for (const auto& [go_wrong, expected] : cases) {
    Backend backend;
    const auto attempt = backend.prepare_entry(R"({"command": "x", "args": ["${cmd: pass}"]})");
    backend.processes.last().stdio.inject("s3cret");
    go_wrong(backend);
    backend.clock.settle();
    EXPECT_THAT(attempt->error().message, AllOf(HasSubstr(expected), Not(HasSubstr("s3cret"))));
    EXPECT_EQ(backend.processes.running(), 0U);
  }
}

}  // namespace
}  // namespace interlude::config
