#include "config/format/toml.h"

#include <algorithm>
#include <cmath>
#include <vector>

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
// TOML 1.1, which Codex reads: an inline table may span lines.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
// Some of its assertions are about the input, which it goes on to refuse properly. They must
// neither abort nor, as with NDEBUG, be assumed to hold.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#include <unicode/utf8.h>

#include "core/errors.h"
#include "core/json/json.h"
#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

class TomlConverter {
 public:
  explicit TomlConverter(std::string_view text) : text_(text) {
    for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) {
      line_starts_.push_back(at + 1);
    }
  }

  /// False if it is nested too deeply.
  bool write(const toml::node& node, size_t depth = 0) {
    if (depth >= limits::message_depth) return false;
    mark(node.source());
    if (const toml::table* const table = node.as_table()) return write_table(*table, depth);
    if (const toml::array* const array = node.as_array()) {
      result.json += '[';
      for (const char* comma = ""; const toml::node& element : *array) {
        result.json += std::exchange(comma, ",");
        if (!write(element, depth + 1)) return false;
      }
      result.json += ']';
      return true;
    }
    result.json += scalar(node);
    return true;
  }

  TomlAsJson result;

 private:
  bool write_table(const toml::table& table, size_t depth) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, value] : table) members.emplace_back(&key, &value);
    std::ranges::sort(members, [](const auto& left, const auto& right) {
      return left.first->source().begin < right.first->source().begin;
    });
    result.json += '{';
    for (const char* comma = ""; const auto& [key, value] : members) {
      result.json += std::exchange(comma, ",");
      mark(key->source());
      result.json += concat(json::quote(key->str()), ':');
      if (!write(*value, depth + 1)) return false;
    }
    result.json += '}';
    return true;
  }

  /// No key of ours takes a date, so one is a value of the wrong type.
  static json::OwnedText scalar(const toml::node& node) {
    if (const auto* const string = node.as_string()) return json::quote(string->get());
    if (const auto* const integer = node.as_integer()) return json::number(integer->get());
    if (const auto* const flag = node.as_boolean())
      return json::OwnedText(json::boolean(flag->get()));
    const auto* const real = node.as_floating_point();
    return real && std::isfinite(real->get()) ? json::serialize(json::Value(real->get())) : "{}";
  }

  void mark(const toml::source_region& region) {
    result.spans[result.json.size()] = {offset_of(region.begin), offset_of(region.end)};
  }

  /// The library counts characters. Neighbours on one long line must not each start over.
  size_t offset_of(toml::source_position position) {
    if (position.line == 0) return 0;
    if (position.line > line_starts_.size()) return text_.size();
    if (position.line != last_.line || position.column < last_.column) {
      last_ = {position.line, 1};
      last_offset_ = line_starts_[position.line - 1];
    }
    for (; last_.column < position.column && last_offset_ < text_.size(); ++last_.column) {
      ++last_offset_;
      while (last_offset_ < text_.size() && U8_IS_TRAIL(text_[last_offset_])) ++last_offset_;
    }
    return last_offset_;
  }

  std::string_view text_;
  std::vector<size_t> line_starts_{0};
  toml::source_position last_{};
  size_t last_offset_ = 0;
};

/// The library's words, up to where they quote the file.
SafeText toml_complaint(std::string_view description) {
  description = description.substr(0, description.find(", saw"));
  if (description.find("expected") == description.npos) {
    description = description.substr(0, description.find('\''));
  }
  return safe_text(trim(description));
}

}  // namespace

Result<TomlAsJson> read_toml(const Path& path, std::string_view text) {
  const toml::parse_result parsed = toml::parse(text);
  if (!parsed) {
    const toml::source_position at = parsed.error().source().begin;
    return invalid(safe_text(path), ':', at.line, ':', at.column, ": ",
                   toml_complaint(parsed.error().description()), '.');
  }
  TomlConverter converter(text);
  if (converter.write(parsed.table())) return std::move(converter.result);
  return invalid(safe_text(path), ": values are nested more than ", limits::message_depth,
                 " levels deep.");
}

}  // namespace interlude::config
