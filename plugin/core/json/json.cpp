#include "core/json/json.h"

#include <boost/json/parse.hpp>

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::json {
namespace {

Value read_whole(std::string_view text, boost::system::error_code& error) {
  boost::json::parse_options options;
  options.max_depth = limits::message_depth;
  return boost::json::parse(text, error, {}, options);
}

}  // namespace

Result<Value> parse(std::string_view text) {
  boost::system::error_code error;
  if (Value value = read_whole(text, error); !error) return value;

  const auto valid = validate(text);
  if (!valid) return valid.error();
  if (Value value = read_whole(with_sound_strings(*valid), error); !error) return value;
  return Error{Reason::invalid, "the JSON cannot be read: " + safe_text(error.message())};
}

Value parse_or_null(std::string_view text) {
  if (text.empty()) return nullptr;
  auto value = parse(text);
  if (!value) return nullptr;
  return std::move(*value);
}

const Value& at(const Value& parent, std::string_view key) {
  static const Value absent;
  const Object* object = parent.if_object();
  const Value* found = object ? object->if_contains(key) : nullptr;
  return found ? *found : absent;
}

std::optional<std::string> string_at(const Value& parent, std::string_view key) {
  const auto* string = at(parent, key).if_string();
  if (!string) return std::nullopt;
  return std::string(*string);
}

std::optional<double> number_at(const Value& parent, std::string_view key) {
  const Value& value = at(parent, key);
  if (!value.is_number()) return std::nullopt;
  return value.to_number<double>();
}

std::optional<bool> bool_at(const Value& parent, std::string_view key) {
  const bool* flag = at(parent, key).if_bool();
  if (!flag) return std::nullopt;
  return *flag;
}

std::vector<std::string> strings_at(const Value& parent, std::string_view key) {
  std::vector<std::string> strings;
  if (const Array* array = at(parent, key).if_array()) {
    for (const Value& element : *array) {
      if (const auto* string = element.if_string()) strings.emplace_back(*string);
    }
  }
  return strings;
}

}  // namespace interlude::json
