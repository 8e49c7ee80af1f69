#include "interaction/form.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "core/json/json_text.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::interaction {
namespace {

using Chosen = std::vector<std::string>;

/// " from 1 to 10", or nothing for a field without bounds.
SafeText bounds_phrase(const Field& field, const SafeText& range, const SafeText& single) {
  const auto& [low, high] = std::pair(field.minimum, field.maximum);
  if (low && low == high) return concat(single, "exactly ", number_text(*low));
  if (low && high) return concat(range, number_text(*low), " to ", number_text(*high));
  if (low) return concat(single, "at least ", number_text(*low));
  if (high) return concat(single, "at most ", number_text(*high));
  return {};
}

SafeText text_hint(const Field& field) {
  const TextFormat* const format = find_text_format(field.format);
  SafeText length = bounds_phrase(field, "", "");
  if (!length.empty()) length += length.ends_with(" 1") ? " character" : " characters";
  if (format != nullptr) return concat(format->hint, length.empty() ? "" : ", of ", length);
  if (field.pattern.empty()) return length;
  constexpr size_t longest_shown = 80;
  return concat(length.empty() ? "text" : length, " matching ",
                safe_message(safe_text(field.pattern, longest_shown)));
}

bool within_bounds(const Field& field, double measure) {
  return measure >= field.minimum.value_or(measure) && measure <= field.maximum.value_or(measure);
}

bool is_option(const Field& field, const std::string& value) {
  return std::ranges::find(field.options, value, &Field::Option::value) != field.options.end();
}

/// The same digits as JSON spells them: people also write "+5", ".5" and "007".
std::string as_json_number(std::string_view typed) {
  typed = trim(typed);
  const bool negative = typed.starts_with('-');
  if (negative || typed.starts_with('+')) typed.remove_prefix(1);
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  while (typed.size() > 1 && typed[0] == '0' && is_digit(typed[1])) typed.remove_prefix(1);
  if (typed.starts_with('-')) return {};
  return concat(negative ? "-" : "", typed.starts_with('.') ? "0" : "", typed);
}

std::optional<FieldValue> checked_number(const Field& field, std::string_view typed) {
  std::string text = as_json_number(typed);
  const auto value = json::validate(text);
  const auto number = value ? json::as_number(*value) : std::nullopt;
  if (!number || !std::isfinite(*number) || !within_bounds(field, *number)) return std::nullopt;

  if (field.kind == Field::Kind::integer) {
    // "5.0" is whole, but a server in a typed language would not take it for an integer.
    const size_t end = std::min(text.find_first_of(".eE"), text.size());
    if (text.find_first_not_of(".0", end) != text.npos) return std::nullopt;
    text.resize(end);
  }
  return text;
}

std::optional<FieldValue> checked_text(const Field& field, const std::string& typed) {
  const TextFormat* const format = find_text_format(field.format);
  std::string text = valid_utf8(format == nullptr ? typed : trim(typed));
  if (format != nullptr && !format->accepts(text)) return std::nullopt;
  if (breaks_pattern(text, field.pattern)) return std::nullopt;
  if (!within_bounds(field, static_cast<double>(count_characters(text)))) return std::nullopt;
  return text;
}

std::optional<FieldValue> checked_boolean(std::string_view typed) {
  const std::string word = ascii_lower(trim(typed));
  if (word == "true" || word == "yes" || word == "y") return true;
  if (word == "false" || word == "no" || word == "n") return false;
  return std::nullopt;
}

std::optional<FieldValue> checked_choices(const Field& field, const Chosen& entered) {
  Chosen chosen;
  for (const std::string& value : entered) {
    if (!is_option(field, value)) return std::nullopt;
    if (std::ranges::find(chosen, value) == chosen.end()) chosen.push_back(value);
  }
  if (!within_bounds(field, static_cast<double>(chosen.size()))) return std::nullopt;
  return chosen;
}

std::optional<FieldValue> checked_json(const Field& field, std::string_view typed) {
  const auto value = json::validate(typed);
  if (!value) return std::nullopt;
  const bool is_wrong_type = (field.format == "object" && !json::is_object(*value)) ||
                             (field.format == "array" && !json::is_array(*value));
  if (is_wrong_type && *value != "null") return std::nullopt;
  return std::string(*value);
}

/// The value to send, if what was entered fits the field.
std::optional<FieldValue> checked_value(const Field& field, const FieldValue& entered) {
  if (const auto* const chosen = std::get_if<Chosen>(&entered)) {
    return field.kind == Field::Kind::choices ? checked_choices(field, *chosen) : std::nullopt;
  }
  if (std::holds_alternative<bool>(entered)) {
    return field.kind == Field::Kind::boolean ? std::optional(entered) : std::nullopt;
  }
  const auto& typed = std::get<std::string>(entered);
  switch (field.kind) {
    case Field::Kind::text: return checked_text(field, typed);
    case Field::Kind::number:
    case Field::Kind::integer: return checked_number(field, typed);
    case Field::Kind::boolean: return checked_boolean(typed);
    case Field::Kind::choice:
      return is_option(field, typed) ? std::optional(entered) : std::nullopt;
    case Field::Kind::choices: return checked_choices(field, {typed});
    case Field::Kind::json: break;
  }
  return checked_json(field, typed);
}

/// Whether an empty value stands for no answer. Sometimes it is the answer.
bool is_left_empty(const Field& field, const FieldValue& value) {
  if (const auto* const chosen = std::get_if<Chosen>(&value)) {
    return chosen->empty() && !field.required && !field.initial;
  }
  const auto* const typed = std::get_if<std::string>(&value);
  if (typed == nullptr || is_option(field, *typed) || field.initial == value) return false;
  return field.kind == Field::Kind::text ? typed->empty() : trim(*typed).empty();
}

SafeText demand_for(const Field& field) {
  if (field.kind == Field::Kind::boolean) return "Choose yes or no.";
  if (field.kind == Field::Kind::choice) return "Choose one of the options.";
  const SafeText hint = hint_for(field);
  if (field.kind == Field::Kind::choices) {
    return concat("Choose ", hint.empty() ? "among the options" : hint, '.');
  }
  return concat("Enter ", hint.empty() ? "some text" : hint, '.');
}

}  // namespace

const char* name_of(Field::Kind kind) {
  constexpr std::array names{"text", "number", "integer", "boolean", "choice", "choices", "json"};
  return names.at(static_cast<size_t>(kind));
}

SafeText number_text(double number) {
  const bool is_modest = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e21);
  // The fewest digits that read back as the same number. to_chars would add 130 kB to the program.
  constexpr int most_decimals = 23;
  for (int decimals = 0;; ++decimals) {
    std::ostringstream digits;
    digits.precision(decimals);
    digits << (is_modest ? std::fixed : std::scientific) << number;
    if (decimals == most_decimals || std::strtod(digits.str().c_str(), nullptr) == number) {
      return SafeText::unchecked(digits.str());
    }
  }
}

SafeText hint_for(const Field& field) {
  switch (field.kind) {
    case Field::Kind::text: return text_hint(field);
    case Field::Kind::number: return "a number" + bounds_phrase(field, " from ", " of ");
    case Field::Kind::integer: return "a whole number" + bounds_phrase(field, " from ", " of ");
    case Field::Kind::choices: {
      const SafeText count = bounds_phrase(field, "", "");
      return count.empty() ? count : count + " of the options";
    }
    case Field::Kind::json: return "a JSON " + (field.format.empty() ? "value" : field.format);
    case Field::Kind::boolean:
    case Field::Kind::choice: break;
  }
  return {};
}

CheckedForm check_form(const std::vector<Field>& fields, const FormValues& entered) {
  CheckedForm form;
  for (const Field& field : fields) {
    const auto found = entered.find(field.name);
    const std::optional<FieldValue> value = found == entered.end() ? field.initial : found->second;
    if (!value || is_left_empty(field, *value)) {
      if (field.required) form.problems[field.name] = "This is required. " + demand_for(field);
    } else if (auto checked = checked_value(field, *value)) {
      form.values[field.name] = std::move(*checked);
    } else {
      form.problems[field.name] = demand_for(field);
    }
  }
  return form;
}

}  // namespace interlude::interaction
