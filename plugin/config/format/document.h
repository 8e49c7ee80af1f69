#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/format/text_file.h"
#include "core/json/json_text.h"
#include "core/path.h"
#include "core/ports/files.h"
#include "core/result.h"

namespace interlude::config {

/// A file that holds one JSON object, in which comments and trailing commas are allowed.
///
/// Those are blanked out and not removed, so each value is plain JSON that still lies at its place
/// in the file. A file named *.toml is read as TOML, and its values are given as JSON too. Values
/// are views, which end when the document is moved or changed.
class Document {
 public:
  /// A file with no value in it counts as `{}`. An error starts FILE:LINE:COLUMN.
  static Result<Document> parse(Path path, std::string_view bytes);
  /// A missing file is an empty one.
  static Result<Document> read(Files& files, const Path& path);

  const Path& path() const { return path_; }
  /// Empty if the file has no value.
  json::Text root() const;
  /// "FILE:LINE:COLUMN" of a value or key of this document.
  SafeText place_of(json::Text part) const;

  bool is_toml() const { return path_.ends_with(".toml"); }
  const std::string& text() const { return file_.text; }
  /// Where a value or key of this document stands in `text`.
  Span span_of(json::Text part) const;
  /// Fails, and changes nothing, if that would leave a syntax error.
  Result<> replace(Span span, std::string_view text);

  /// For JSON only. Adds `item`, a member or an element, as the last of an object or array of this
  /// document, in the file's own indentation. `item` is indented by two spaces a level. Nothing
  /// else changes.
  void append(json::Text container, std::string_view item);
  /// Takes a member out with its comma, and its lines if they hold nothing else. Comments around it
  /// stay.
  void remove(json::Member member);
  /// The file's content, in the encoding that it came in.
  std::string bytes() const { return encode_text(file_); }

 private:
  static Result<Document> of_text(Path path, TextFile file);

  size_t offset_of(json::Text part) const;
  std::string_view indentation_at(size_t offset) const;

  Path path_;
  TextFile file_;
  std::string plain_;
  std::map<size_t, Span> toml_spans_;
};

using NamedValues = std::vector<std::pair<std::string, json::Text>>;

/// An object's members in order. Of two with one name the last counts, as in JavaScript.
NamedValues named_values(json::Text object);

/// Empty if there is none of that name.
json::Text value_named(const NamedValues& values, std::string_view name);

/// The value that the keys lead to, one within the other.
template <typename Keys = std::initializer_list<std::string_view>>
json::Text value_at(json::Text object, const Keys& keys) {
  for (const std::string_view key : keys) object = json::member(object, key);
  return object;
}

/// The first of these members that is there and is not null.
json::Text first_member(json::Text object, std::initializer_list<std::string_view> names);

/// A string's value, or a number or boolean as it was written.
std::optional<std::string> scalar_text(json::Text value);

/// One spelling for all that mean the same: no blanks, and members sorted by name.
json::OwnedText canonical(json::Text value);

}  // namespace interlude::config
