#pragma once

#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "core/result.h"

namespace interlude::terminal {

/// An argument as it is typed on a command line: `key=value`, or `key:=JSON`.
struct ArgumentPair {
  std::string key;
  std::string value;
  bool is_json = false;
};

Result<std::vector<ArgumentPair>> read_pairs(const std::vector<std::string>& words);

/// The object of arguments. A value has the type that `schema` gives its key, and is text where
/// that says nothing, so `zip=01234` keeps its zero. Repeating a key fills a list.
Result<json::OwnedText> arguments_from(const std::vector<ArgumentPair>& pairs, json::Text schema);

}  // namespace interlude::terminal
