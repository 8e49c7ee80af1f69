#include "config/parse/entry_reader.h"

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {

void MemberReader::reject(Spellings key, const SafeText& rule) {
  for (const std::string_view name : key) {
    const json::Text found = value({name});
    if (!found.empty() && !flaw_) flaw_ = Flaw{found, concat(quoted_name(name), ' ', rule)};
  }
}

std::string MemberReader::text(Spellings key) {
  if (!json::is_string(value(key))) reject(key, "must be a string");
  return json::as_string(value(key)).value_or("");
}

std::optional<bool> MemberReader::flag(Spellings key) {
  const std::optional<std::string> word = scalar_text(value(key));
  if (word == "true" || word == "false") return word == "true";
  reject(key, "must be true or false");
  return std::nullopt;
}

std::vector<std::string> MemberReader::list(Spellings key) {
  constexpr const char* rule = R"(must be a list of strings, such as ["one", "two"])";
  if (!json::is_array(value(key))) reject(key, rule);
  std::vector<std::string> items;
  for (const json::Text element : json::elements(value(key))) {
    std::optional<std::string> item = scalar_text(element);
    if (!item) reject(key, rule);
    items.push_back(std::move(item).value_or(""));
  }
  return items;
}

std::vector<std::string> MemberReader::one_or_list(Spellings key) {
  if (!json::is_string(value(key))) return list(key);
  return {text(key)};
}

Headers MemberReader::pairs(Spellings key) {
  // Lua, and so mcphub.nvim, writes an empty table as a list.
  const bool is_empty_list = json::is_array(value(key)) && json::elements(value(key)).empty();
  if (!json::is_object(value(key)) && !is_empty_list) {
    reject(key, R"(must be an object, such as { "NAME": "value" })");
  }
  Headers found;
  for (const auto& [name, member] : named_values(value(key))) {
    if (std::optional<std::string> item = scalar_text(member)) {
      found.emplace_back(name, std::move(*item));
    } else if (member != "null") {
      reject(key, concat("must have a string for ", quoted_name(name)));
    }
  }
  return found;
}

}  // namespace interlude::config
