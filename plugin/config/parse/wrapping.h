#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/result.h"
#include "core/server_address.h"

namespace interlude::config {

/// The one server that `interlude mcp` stands in for, as its command line gives it.
struct Wrapping {
  std::string name;
  /// The program and its arguments. Empty for a remote server.
  std::vector<std::string> command;
  std::string url;
  /// Each is "Name: value".
  std::vector<std::string> headers;
  bool prefers_sse = false;

  // These name variables, so that no secret stands on a command line.
  std::string url_variable;
  /// Each is "Name=VARIABLE", or "Name" for a variable that is named as the header is.
  std::vector<std::string> header_variables;
  std::string bearer_variable;

  bool is_remote() const { return !url.empty() || !url_variable.empty(); }
  /// `value_of` gives what stands for a variable.
  HttpAddress address(const Callback<std::string(const std::string&)>& value_of) const;
  Headers variables_by_header() const;
  /// `name`, or else the server's host or program.
  std::string name_or_default() const;
  /// Finds what is wrong with it whatever the variables hold. An error quotes no value.
  Result<> check() const;

  bool operator==(const Wrapping&) const = default;
};

/// Nothing unless `words`, the program first, run `interlude mcp` around one server.
std::optional<Wrapping> read_wrapping(std::span<const std::string> words);

}  // namespace interlude::config
