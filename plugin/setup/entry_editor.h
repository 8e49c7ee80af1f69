#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/format/document.h"

namespace interlude::setup {

/// Changes one entry of a JSON or TOML file, and no other byte. Each change has an exact opposite.
///
/// New values are source text: a JSON string or list is TOML too. Once a change has failed, the
/// rest do nothing. A view of a value ends with the next change.
class EntryEditor {
 public:
  /// `keys` lead from the document's root to the entry.
  EntryEditor(config::Document document, std::vector<std::string> keys)
      : document_(std::move(document)), keys_(std::move(keys)) {}

  bool has_failed() const { return has_failed_; }
  const std::string& text() const { return document_.text(); }
  json::Text entry() const { return config::value_at(document_.root(), keys_); }
  json::Text value(std::string_view key) const { return json::member(entry(), key); }
  bool has(std::string_view key) const { return !value(key).empty(); }
  /// A string or list as the file spells it.
  std::string written(json::Text part) const;

  void set(std::string_view key, std::string_view value);
  void rename(std::string_view key, std::string_view new_key);
  void add_after(std::string_view neighbour, std::string_view key, std::string_view value);
  void remove(std::string_view key) { remove_from(entry(), key); }

  // For the list or object that stands under `key`.
  void prepend(std::string_view key, std::span<const std::string> values);
  void drop_first(std::string_view key, size_t count);
  void add_inside(std::string_view key, std::string_view inner_key, std::string_view value);
  void remove_inside(std::string_view key, std::string_view inner_key) {
    remove_from(value(key), inner_key);
  }

  /// An object of one member.
  std::string object_with(std::string_view key, std::string_view value) const;

 private:
  std::optional<json::Member> only_member(json::Text object, std::string_view key);
  void replace(config::Span span, std::string_view text);
  void insert_first(json::Text container, json::Text first, std::string_view items);
  void remove_from(json::Text object, std::string_view key);
  void remove_with_next_comma(config::Span item);

  std::string key_text(std::string_view key) const;
  std::string member_text(std::string_view key, std::string_view value) const;
  /// False for a TOML table whose members are lines.
  bool has_braces(json::Text object) const;
  /// What parts the item at `offset` from the one before: a line break and indentation, or a space.
  std::string gap_before(size_t offset) const;
  size_t line_start(size_t offset) const;
  size_t line_end(size_t offset) const;
  std::string_view newline() const;

  config::Document document_;
  std::vector<std::string> keys_;
  bool has_failed_ = false;
};

}  // namespace interlude::setup
