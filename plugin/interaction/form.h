#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/text/safe_text.h"

namespace interlude::interaction {

/// What the user entered. A number stays the text that was typed, so that no digit changes.
using FieldValue = std::variant<std::string, bool, std::vector<std::string>>;
using FormValues = std::map<std::string, FieldValue>;

struct Field {
  enum class Kind {
    text,
    number,
    integer,
    boolean,
    choice,
    choices,
    json,  ///< A tool's argument that fits no other kind, typed as JSON text.
  };
  struct Option {
    std::string value;  ///< Exact, and not fit to show.
    SafeText label;
  };

  std::string name;  ///< Exact, and not fit to show.
  SafeText label;
  SafeText description;
  Kind kind = Kind::text;
  bool required = false;
  bool secret = false;
  /// Of a text: "email", "uri", "date" or "date-time". Of JSON: "object" or "array". Or empty.
  SafeText format;
  /// Bounds on a number, on a text's characters, or on how many are chosen.
  std::optional<double> minimum;
  std::optional<double> maximum;
  std::vector<Option> options;
  std::optional<FieldValue> initial;
  /// The options are not all strings, so each value is JSON text.
  bool options_are_json = false;
  /// A regular expression that a text has to match, or empty. Exact, and not fit to show.
  std::string pattern;
};

const char* name_of(Field::Kind kind);

/// The shortest JSON number that reads back as `number`.
SafeText number_text(double number);

/// What a field takes, in a few words: "a whole number from 1 to 10". Empty if anything goes.
SafeText hint_for(const Field& field);

/// A format that a form may ask of a text.
struct TextFormat {
  std::string_view name;
  /// To end the sentence "Enter ...".
  const char* hint;
  bool (*accepts)(std::string_view text);
};

/// Null for a format that is not checked.
const TextFormat* find_text_format(std::string_view name);

/// Whether a JSON Schema `pattern` surely finds nothing in `text`. Where that is costly or unsure
/// to tell, the server is left to judge.
bool breaks_pattern(std::string_view text, std::string_view pattern);

struct CheckedForm {
  /// With defaults for what was left out, and without optional fields that were left empty.
  FormValues values;
  /// A sentence for each field that is wrong, by name.
  std::map<std::string, SafeText> problems;
};

CheckedForm check_form(const std::vector<Field>& fields, const FormValues& entered);

}  // namespace interlude::interaction
