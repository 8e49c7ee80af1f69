#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json_text.h"
#include "core/result.h"
#include "interaction/form.h"

/// VS Code's `inputs`: values that a file asks the user for, and entries name as `${input:ID}`.
namespace interlude::config {

/// Declarations by id.
using DeclaredInputs = std::map<std::string, json::Text>;

DeclaredInputs declared_inputs(json::Text section);

/// Those that an entry names.
DeclaredInputs inputs_named_by(json::Text entry, const DeclaredInputs& declared);

/// `Entry::definition`: the entry under `server`, and the inputs that it names under `inputs`.
/// The declarations must be canonical already, as many entries may share them.
json::OwnedText definition_of(json::Text entry, const DeclaredInputs& declared);

/// The field that asks for an input. An error is a clause that follows "needs the input ID".
Result<interaction::Field> field_for_input(const std::string& id, json::Text declaration);

/// The environment variable that gives an input's value where nobody can be asked.
std::string variable_for_input(std::string_view id);

}  // namespace interlude::config
