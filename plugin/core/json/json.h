#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/json/json_text.h"
#include "core/result.h"

/// Boost.JSON, for what we act on or write ourselves. It changes numbers that it round-trips, so
/// payloads that only pass through stay text: see core/json/json_text.h.
namespace interlude::json {

using Value = boost::json::value;
using Object = boost::json::object;
using Array = boost::json::array;

template <typename Part>
OwnedText serialize(const Part& value) {
  return OwnedText::unchecked(boost::json::serialize(value));
}

/// Half a surrogate pair and ill-formed UTF-8 become U+FFFD instead of failing the whole text.
Result<Value> parse(std::string_view text);

/// As parse, with null for what is absent or malformed.
Value parse_or_null(std::string_view text);

// Each of these finds nothing if `parent` is no object, or the member is absent or of another type.
const Value& at(const Value& parent, std::string_view key);  ///< Null when absent.
std::optional<std::string> string_at(const Value& parent, std::string_view key);
std::optional<double> number_at(const Value& parent, std::string_view key);
std::optional<bool> bool_at(const Value& parent, std::string_view key);
/// The strings of an array; other elements are passed over.
std::vector<std::string> strings_at(const Value& parent, std::string_view key);

template <typename Strings = std::vector<std::string>>
Array array_of(const Strings& strings) {
  Array array;
  for (const std::string& string : strings) array.emplace_back(string);
  return array;
}

}  // namespace interlude::json
