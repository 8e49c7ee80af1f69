#include "setup/entry_editor.h"

#include <algorithm>
#include <optional>

#include "config/format/json_with_comments.h"
#include "core/text/strings.h"

namespace interlude::setup {

using config::json_blanks;
using config::Span;

std::string EntryEditor::written(json::Text part) const {
  if (part.empty()) return {};
  const Span span = document_.span_of(part);
  return text().substr(span.begin, span.end - span.begin);
}

void EntryEditor::set(std::string_view key, std::string_view value) {
  const auto member = only_member(entry(), key);
  has_failed_ |= member && json::is_object(member->value) && !has_braces(member->value);
  if (member) replace(document_.span_of(member->value), value);
}

void EntryEditor::rename(std::string_view key, std::string_view new_key) {
  if (key == new_key) return;
  has_failed_ |= has(new_key);
  if (const auto member = only_member(entry(), key))
    replace(document_.span_of(member->key), key_text(new_key));
  // A TOML key may be spelt out on several lines, of which this has changed the first.
  has_failed_ |= has(key);
}

void EntryEditor::add_after(std::string_view neighbour, std::string_view key,
                            std::string_view value) {
  has_failed_ |= has(key);
  const auto member = only_member(entry(), neighbour);
  if (!member) return;
  const size_t start = document_.span_of(member->key).begin;
  const size_t end = document_.span_of(member->value).end;
  if (has_braces(entry())) {
    return replace({end, end}, concat(',', gap_before(start), member_text(key, value)));
  }
  // What leads up to the neighbour's key is its indentation, and the dotted keys before it.
  const std::string lead = text().substr(line_start(start), start - line_start(start));
  replace({line_end(end), line_end(end)}, concat(newline(), lead, member_text(key, value)));
}

void EntryEditor::prepend(std::string_view key, std::span<const std::string> values) {
  const std::vector<json::Text> elements = json::elements(value(key));
  has_failed_ |= !json::is_array(value(key));
  if (has_failed_) return;
  insert_first(value(key), elements.empty() ? json::Text() : elements.front(), join(values, ", "));
}

void EntryEditor::drop_first(std::string_view key, size_t count) {
  for (; count > 0 && !has_failed_; --count) {
    const std::vector<json::Text> elements = json::elements(value(key));
    has_failed_ = elements.empty();
    if (!has_failed_) remove_with_next_comma(document_.span_of(elements.front()));
  }
}

void EntryEditor::add_inside(std::string_view key, std::string_view inner_key,
                             std::string_view value) {
  const json::Text object = this->value(key);
  const std::vector<json::Member> members = json::members(object);
  has_failed_ |= !json::is_object(object) || (members.empty() && !has_braces(object));
  if (has_failed_) return;
  if (has_braces(object)) {
    return insert_first(object, members.empty() ? json::Text() : members.front().key,
                        member_text(inner_key, value));
  }
  const size_t first = document_.span_of(members.front().key).begin;
  const size_t start = line_start(first);
  replace({start, start},
          concat(text().substr(start, first - start), member_text(inner_key, value), newline()));
}

std::string EntryEditor::object_with(std::string_view key, std::string_view value) const {
  return concat("{ ", member_text(key, value), " }");
}

/// Fails if the key is absent, or stands twice.
std::optional<json::Member> EntryEditor::only_member(json::Text object, std::string_view key) {
  std::vector<json::Member> members = json::members(object);
  std::erase_if(members, [key](const json::Member& member) { return !member.is(key); });
  has_failed_ |= members.size() != 1;
  return has_failed_ ? std::nullopt : std::optional(members.front());
}

void EntryEditor::replace(Span span, std::string_view text) {
  if (!has_failed_) has_failed_ = !document_.replace(span, text);
}

void EntryEditor::insert_first(json::Text container, json::Text first, std::string_view items) {
  const size_t at =
      first.empty() ? document_.span_of(container).begin + 1 : document_.span_of(first).begin;
  replace({at, at}, first.empty() ? std::string(items) : concat(items, ',', gap_before(at)));
}

void EntryEditor::remove_from(json::Text object, std::string_view key) {
  const auto member = only_member(object, key);
  if (!member) return;
  const Span span{document_.span_of(member->key).begin, document_.span_of(member->value).end};
  if (!has_braces(object)) {
    const size_t start = line_start(span.begin);
    const size_t end = line_end(span.end);
    const bool has_comment =
        !trim(std::string_view(text()).substr(span.end, end - span.end)).empty();
    if (has_comment || start == 0) return replace({start, span.end}, "");
    return replace({start - (start > 1 && text()[start - 2] == '\r' ? 2 : 1), end}, "");
  }

  std::optional<size_t> previous_end;
  for (const json::Member& other : json::members(object)) {
    const size_t end = document_.span_of(other.value).end;
    if (end <= span.begin) previous_end = end;
  }
  if (!previous_end) return remove_with_next_comma(span);
  const std::string between = text().substr(*previous_end, span.begin - *previous_end);
  if (trim(between) == ",") return replace({*previous_end, span.end}, "");
  // The comments between the two stay.
  std::string kept = between;
  kept.erase(std::min(config::without_comments(between).find(','), kept.size()), 1);
  replace({*previous_end, span.end}, kept);
}

void EntryEditor::remove_with_next_comma(Span item) {
  const size_t next = text().find_first_not_of(json_blanks, item.end);
  if (next != std::string::npos && text()[next] == ',') {
    item.end = text().find_first_not_of(json_blanks, next + 1);
  }
  replace(item, "");
}

std::string EntryEditor::key_text(std::string_view key) const {
  return document_.is_toml() ? std::string(key) : json::quote(key).str();
}

std::string EntryEditor::member_text(std::string_view key, std::string_view value) const {
  return concat(key_text(key), document_.is_toml() ? " = " : ": ", value);
}

bool EntryEditor::has_braces(json::Text object) const {
  return text()[document_.span_of(object).begin] == '{';
}

std::string EntryEditor::gap_before(size_t offset) const {
  const size_t start = line_start(offset);
  if (start == 0 || text().find_first_not_of(" \t", start) != offset) return " ";
  return concat(newline(), text().substr(start, offset - start));
}

size_t EntryEditor::line_start(size_t offset) const {
  return offset == 0 ? 0 : text().rfind('\n', offset - 1) + 1;
}

size_t EntryEditor::line_end(size_t offset) const {
  return std::min(text().find_first_of("\r\n", offset), text().size());
}

std::string_view EntryEditor::newline() const {
  return text().find("\r\n") == std::string::npos ? "\n" : "\r\n";
}

}  // namespace interlude::setup
