#pragma once

#include <string>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "config/format/document.h"
#include "setup/plan.h"
#include "support/fake_ports.h"

namespace interlude::setup {

using ::testing::HasSubstr;
using ::testing::Not;

inline constexpr const char* claude_file = "/home/user/.claude.json";
inline constexpr const char* codex_file = "/home/user/.codex/config.toml";
inline constexpr const char* cursor_file = "/home/user/.cursor/mcp.json";
inline constexpr const char* desktop_file = "/home/user/.config/Claude/claude_desktop_config.json";
inline constexpr const char* gemini_file = "/home/user/.gemini/settings.json";
inline constexpr const char* opencode_file = "/home/user/.config/opencode/opencode.json";
inline constexpr const char* originals_path = "/home/user/.local/state/interlude/setup.json";

/// A file with one server, named "a".
inline std::string json_file(std::string_view entry) {
  return concat(R"({"mcpServers": {"a": )", entry, "}}");
}

struct Machine : testing::FakePorts {
  Machine() { files.put(host.executable(), "program"); }

  Plan run(bool undoes = false) {
    Result<Plan> plan = make_plan(ports(), {.undoes = undoes});
    carry_out(ports(), *plan);
    return *plan;
  }

  /// What setup makes of a file, with our program written as "@".
  std::string wrapped(const std::string& path, std::string_view content) {
    files.put(path, content);
    run();
    std::string text = files.contents.at(path);
    const std::string program = host.executable();
    while (text.find(program) != text.npos) text.replace(text.find(program), program.size(), "@");
    return text;
  }

  std::string undone(const std::string& path) {
    run(true);
    return files.contents.at(path);
  }

  void edit(const std::string& path, std::string_view from, std::string_view to) {
    std::string& text = files.contents.at(path);
    text.replace(text.find(from), from.size(), to);
  }

  /// Why the file's one entry is left alone.
  std::string reason(const std::string& path, const std::string& content) {
    files.put(path, content);
    const Plan plan = run();
    EXPECT_EQ(files.contents.at(path), content);
    files.contents.erase(path);
    const FilePlan& file = plan.files.at(0);
    return file.problem ? *file.problem : file.entries.at(0).detail;
  }
};

}  // namespace interlude::setup
