#include "config/format/document.h"

#include <algorithm>

#include "config/format/json_with_comments.h"
#include "config/format/toml.h"
#include "core/errors.h"

namespace interlude::config {

Result<Document> Document::parse(Path path, std::string_view bytes) {
  return of_text(std::move(path), decode_text(bytes));
}

Result<Document> Document::read(Files& files, const Path& path) {
  const auto bytes = files.read(path);
  return bytes ? parse(path, bytes->value_or("")) : bytes.error();
}

Result<Document> Document::of_text(Path path, TextFile file) {
  Document document;
  document.path_ = std::move(path);
  document.file_ = std::move(file);
  if (document.is_toml()) {
    Result<TomlAsJson> values = read_toml(document.path_, document.text());
    if (!values) return values.error();
    document.plain_ = std::move(values->json);
    document.toml_spans_ = std::move(values->spans);
    return document;
  }
  document.plain_ = plain_json(document.text());
  const std::optional<SyntaxError> error = find_syntax_error(document.plain_);
  if (!error) return document;
  const SafeText place = place_in(document.path_, document.text(), error->offset);
  return invalid(place, ": ", error->what, '.');
}

json::Text Document::root() const {
  return json::Text::unchecked(trim(plain_));
}

SafeText Document::place_of(json::Text part) const {
  return place_in(path_, file_.text, span_of(part).begin);
}

Span Document::span_of(json::Text part) const {
  const size_t offset = offset_of(part);
  if (!is_toml()) return {offset, offset + part.size()};
  const auto found = toml_spans_.find(offset);
  return found == toml_spans_.end() ? Span() : found->second;
}

Result<> Document::replace(Span span, std::string_view text) {
  TextFile file = file_;
  file.text.replace(span.begin, span.end - span.begin, text);
  Result<Document> changed = of_text(path_, std::move(file));
  if (!changed) return changed.error();
  *this = std::move(*changed);
  return {};
}

void Document::append(json::Text container, std::string_view item) {
  std::string& text = file_.text;
  const std::string_view newline = text.find("\r\n") == text.npos ? "\n" : "\r\n";
  if (root().empty()) {
    text += concat(text.empty() || text.ends_with('\n') ? "" : newline, "{}", newline);
    plain_ = plain_json(text);
    container = root();
  }

  const std::vector<json::Member> top = json::members(root());
  std::string step(top.empty() ? "" : indentation_at(offset_of(top.front().key)));
  if (step.empty()) step = "  ";
  const size_t open = offset_of(container);
  const size_t close = open + container.size() - 1;
  const std::string outer(indentation_at(open));

  std::string addition;
  for (const std::string_view line : split(trim(item), '\n')) {
    const size_t spaces = line.find_first_not_of(' ');
    addition += concat(newline, outer, step);
    for (size_t level = 0; level < spaces / 2; ++level) addition += step;
    addition += line.substr(spaces);
  }

  // The item goes after any comments, and the comma before them.
  const std::string with_commas = without_comments(text);
  const size_t last_token = with_commas.find_last_not_of(json_blanks, close - 1);
  const size_t end = text.find_last_not_of(json_blanks, close - 1) + 1;
  if (with_commas[last_token] == ',') addition += ',';
  if (text.find_first_of("\r\n", end) > close) {
    text.replace(end, close - end, concat(addition, newline, outer));
  } else {
    text.insert(end, addition);
  }
  if (last_token != open && with_commas[last_token] != ',') text.insert(last_token + 1, ",");
  plain_ = plain_json(text);
}

void Document::remove(json::Member member) {
  std::string& text = file_.text;
  const std::string with_commas = without_comments(text);
  size_t start = offset_of(member.key);
  size_t end = offset_of(member.value) + member.value.size();
  const size_t before = with_commas.find_last_not_of(json_blanks, start - 1);
  const size_t after = with_commas.find_first_not_of(json_blanks, end);
  if (with_commas[after] == ',') text.erase(after, 1);

  const size_t line_start = text.find_last_not_of(" \t", start - 1) + 1;
  const size_t line_end = text.find_first_not_of(" \t\r", end);
  if (text[line_start - 1] == '\n' && text[line_end] == '\n') {
    start = line_start;
    end = line_end + 1;
  } else if (with_commas[after] == ',') {
    end = text.find_first_not_of(" \t", end);
  } else {
    start = line_start;
  }
  text.erase(start, end - start);
  if (with_commas[after] != ',' && with_commas[before] == ',') text.erase(before, 1);
  plain_ = plain_json(text);
}

size_t Document::offset_of(json::Text part) const {
  return static_cast<size_t>(std::to_address(part.str().begin()) - plain_.data());
}

std::string_view Document::indentation_at(size_t offset) const {
  const std::string_view text = file_.text;
  const std::string_view line = text.substr(text.find_last_of("\r\n", offset) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

NamedValues named_values(json::Text object) {
  NamedValues values;
  std::map<std::string, size_t> positions;
  for (const json::Member& member : json::members(object)) {
    std::string name = json::as_string(member.key).value_or("");
    const auto [position, is_new] = positions.emplace(name, values.size());
    if (is_new) values.emplace_back(std::move(name), json::Text());
    values[position->second].second = member.value;
  }
  return values;
}

json::Text value_named(const NamedValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &NamedValues::value_type::first);
  return found == values.end() ? json::Text() : found->second;
}

json::Text first_member(json::Text object, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const json::Text value = json::member(object, name);
    if (!value.empty() && value != "null") return value;
  }
  return {};
}

std::optional<std::string> scalar_text(json::Text value) {
  if (json::is_number(value) || value == "true" || value == "false") return std::string(value);
  return json::as_string(value);
}

json::OwnedText canonical(json::Text value) {
  if (json::is_object(value)) {
    std::vector<json::NamedValue> parts;
    for (const auto& [name, member] : named_values(value)) {
      parts.emplace_back(name, canonical(member));
    }
    // Stored approvals are digests of this very order.
    std::ranges::sort(parts, {},
                      [](const json::NamedValue& part) { return json::quote(part.first); });
    return json::object_of_members(parts);
  }
  if (json::is_array(value)) {
    std::vector<json::OwnedText> parts;
    for (const json::Text element : json::elements(value)) parts.push_back(canonical(element));
    return json::list_of(parts);
  }
  const std::optional<std::string> string = json::as_string(value);
  return string ? json::quote(*string) : json::OwnedText(value);
}

}  // namespace interlude::config
