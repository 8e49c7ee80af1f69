#pragma once

#include <string>
#include <vector>

#include "config/parse/entry_template.h"
#include "core/json/json_text.h"

namespace interlude::config {

/// The lists beside a file's entries with which other tools switch servers and tools off.
class ServerRules {
 public:
  /// Adds those of a file's top level, or of one project in it.
  void read(json::Text settings);
  /// Disables the template or hides its tools, as they say.
  void apply(const std::string& name, EntryTemplate& entry_template) const;
  /// Whether a list lets in one of these two and not the other.
  bool tell_apart(const std::string& name, const EntryTemplate& one,
                  const EntryTemplate& other) const;

 private:
  struct Matcher {
    enum class Kind { name, command, url };
    Kind kind = Kind::name;
    /// A command is a JSON list of its words.
    std::string text;
  };
  struct ServerList {
    const char* key;
    bool allows = false;
    std::vector<Matcher> matchers;

    bool excludes(const std::string& name, const EntryTemplate& entry_template) const;
  };

  void read_servers(json::Text settings, const char* key, bool allows);
  std::vector<json::Text> rules_at(json::Text settings, const char* key);

  std::vector<ServerList> lists_;
  /// Claude Code's `mcp__SERVER__TOOL`, and Gemini's names with or without the server's.
  std::vector<std::string> denied_tools_;
  std::vector<std::string> excluded_tools_;
};

}  // namespace interlude::config
