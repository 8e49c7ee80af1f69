#include "config/resolve/inputs.h"

#include <algorithm>

#include "config/format/document.h"
#include "config/parse/entry_template.h"
#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

std::optional<std::string> text_at(json::Text object, std::string_view name) {
  return scalar_text(json::member(object, name));
}

}  // namespace

DeclaredInputs declared_inputs(json::Text section) {
  DeclaredInputs declared;
  for (const json::Text input : json::elements(json::member(section, "inputs"))) {
    if (const std::optional<std::string> id = text_at(input, "id")) declared[*id] = input;
  }
  return declared;
}

std::set<std::string> input_ids_in(json::Text entry) {
  constexpr std::string_view opening = "${input:";
  const std::string text = canonical(entry);
  std::set<std::string> ids;
  for (size_t at = text.find(opening); at != text.npos; at = text.find(opening, at + 1)) {
    const size_t start = at + opening.size();
    ids.insert(text.substr(start, text.find_first_of("{}", start) - start));
  }
  return ids;
}

DeclaredInputs inputs_named_by(json::Text entry, const DeclaredInputs& declared) {
  DeclaredInputs named;
  for (const std::string& id : input_ids_in(entry)) {
    if (const auto found = declared.find(id); found != declared.end()) named.insert(*found);
  }
  return named;
}

json::OwnedText definition_of(json::Text entry, const DeclaredInputs& declared) {
  std::vector<json::OwnedText> inputs;
  for (const auto& [id, input] : inputs_named_by(entry, declared)) inputs.emplace_back(input);
  return json::object_of({{"inputs", json::list_of(inputs)}, {"server", canonical(entry)}});
}

Result<interaction::Field> field_for_input(const std::string& id, json::Text declaration) {
  interaction::Field field{
      .name = id,
      .label = safe_text(id),
      .description = safe_text(text_at(declaration, "description").value_or("")),
      .secret = text_at(declaration, "password") == "true",
  };
  if (std::optional<std::string> initial = text_at(declaration, "default")) {
    field.initial = std::move(*initial);
  }
  // A file says that an input may be left out by giving it an empty default.
  field.required = text_at(declaration, "default") != "";

  const std::string type = text_at(declaration, "type").value_or("promptString");
  if (type == "promptString") return field;
  if (type != "pickString") {
    return unavailable("whose type ", quoted_name(type),
                       R"( only VS Code can run; make it a "promptString" or a "pickString")");
  }

  field.kind = interaction::Field::Kind::choice;
  field.required = true;
  for (const json::Text option : json::elements(json::member(declaration, "options"))) {
    const auto value = json::is_object(option) ? text_at(option, "value") : scalar_text(option);
    if (value)
      field.options.push_back({*value, safe_text(text_at(option, "label").value_or(*value))});
  }
  if (field.options.empty()) return unavailable(R"(which has nothing to pick; give it "options")");
  return field;
}

bool answers(const interaction::Field& field, const std::string& text) {
  if (field.kind == interaction::Field::Kind::choice) {
    return std::ranges::count(field.options, text, &interaction::Field::Option::value) != 0;
  }
  return !field.required || !trim(text).empty();
}

std::set<std::string> inputs_that_are_keys(json::Text definition) {
  const EntryTemplate entry = read_entry_template(json::member(definition, "server"));
  const auto typed_inputs_in = [definition](const std::vector<std::string>& texts, bool passwords) {
    std::set<std::string> ids;
    for (const auto& [id, declaration] :
         inputs_named_by(json::quoted_list_of(texts), declared_inputs(definition))) {
      const bool is_typed = text_at(declaration, "type") != "pickString";
      if (is_typed && (!passwords || text_at(declaration, "password") == "true")) ids.insert(id);
    }
    return ids;
  };
  const std::string& url = entry.http.url;
  std::vector<std::string> likely{url.substr(std::min(url.find('?'), url.size()))};
  for (const auto& [name, value] : entry.http.headers) likely.push_back(value);
  std::vector<std::string> sent = likely;
  sent.push_back(url);
  // A header may name a variable that the entry itself sets.
  for (const auto& [name, value] : entry.environment) sent.push_back(value);

  if (std::set<std::string> ids = typed_inputs_in(sent, true); !ids.empty()) return ids;
  const std::optional<std::string> authorization = find_header(entry.http.headers, "Authorization");
  return typed_inputs_in(authorization ? std::vector{*authorization} : likely, false);
}

std::string variable_for_input(std::string_view id) {
  std::string name = "INTERLUDE_INPUT_";
  for (const char letter : ascii_lower(id)) {
    if (letter >= 'a' && letter <= 'z') {
      name += static_cast<char>(letter - 'a' + 'A');
    } else {
      name += letter >= '0' && letter <= '9' ? letter : '_';
    }
  }
  return name;
}

}  // namespace interlude::config
