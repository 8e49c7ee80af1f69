#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/entry.h"
#include "config/format/env_file.h"
#include "core/json/json_text.h"
#include "core/server_address.h"

namespace interlude::config {

/// Something wrong in a file.
struct Flaw {
  /// The value at fault: a view of the text that was read.
  json::Text where;
  /// A clause with the cause and the remedy.
  SafeText what;
};

/// One entry, in whichever tool's spelling it was written, with its variables still to fill in.
struct EntryTemplate : EntryOptions {
  /// A program, or a whole command line.
  std::string command;
  std::vector<std::string> arguments;
  std::string directory;
  Environment environment;
  std::set<std::string> unset_variables;
  /// If present, the server inherits these and the basic ones alone.
  std::optional<std::vector<std::string>> inherited_variables;
  std::vector<std::string> env_files;
  HttpAddress http;
  /// A command line that prints more headers.
  std::string headers_helper;
  /// The first thing that makes it unusable.
  std::optional<Flaw> flaw;

  /// `program`, which is the command or its words, and then the arguments.
  std::vector<std::string> with_arguments(std::vector<std::string> program) const {
    program.insert(program.end(), arguments.begin(), arguments.end());
    return program;
  }
};

/// Keys that it does not know are passed over, as they belong to other tools.
EntryTemplate read_entry_template(json::Text object);

/// Whether it starts `interlude mcp`, as far as can be told with no variable read.
bool runs_gateway(const EntryTemplate& entry_template, std::string_view executable);

/// The program's name or the URL's host, which are fit to show.
SafeText summary_of(const EntryTemplate& entry_template);

}  // namespace interlude::config
