#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "core/result.h"
#include "interaction/form.h"

/// VS Code's `inputs`: values that a file asks the user for, and entries name as `${input:ID}`.
namespace interlude::config {

/// Declarations by id.
using DeclaredInputs = std::map<std::string, json::Text>;

DeclaredInputs declared_inputs(json::Text section);

/// Those that an entry names.
std::set<std::string> input_ids_in(json::Text entry);
DeclaredInputs inputs_named_by(json::Text entry, const DeclaredInputs& declared);

/// `Entry::definition`: the entry under `server`, and the inputs that it names under `inputs`.
/// The declarations must be canonical already, as many entries may share them.
json::OwnedText definition_of(json::Text entry, const DeclaredInputs& declared);

/// The field that asks for an input. An error is a clause that follows "needs the input ID".
Result<interaction::Field> field_for_input(const std::string& id, json::Text declaration);

/// Whether the text is one of the field's options, or else is not blank where one is required.
bool answers(const interaction::Field& field, const std::string& text);

/// The ids of the inputs that a remote server's refusal may be about: the passwords among those
/// that are sent to it. With none, those typed for Authorization if the entry has that header, and
/// else those for its headers and its URL's query.
std::set<std::string> inputs_that_are_keys(json::Text definition);

/// The environment variable that gives an input's value where nobody can be asked.
std::string variable_for_input(std::string_view id);

}  // namespace interlude::config
