#pragma once

#include <vector>

#include "core/json/json_text.h"
#include "core/result.h"
#include "interaction/form.h"

/// Between JSON Schema and the forms that fronts draw.
namespace interlude::mcp {

/// The fields of an elicitation's `requestedSchema`. Fails for a kind that the specification
/// does not allow there.
Result<std::vector<interaction::Field>> read_requested_schema(json::Text schema);

/// The fields of a tool's `inputSchema`. What fits no plain kind becomes a `json` field.
std::vector<interaction::Field> read_input_schema(json::Text schema);

/// Checked values as a JSON object, in the order of the fields.
json::OwnedText write_form(const std::vector<interaction::Field>& fields,
                           const interaction::FormValues& values);

/// The values in a JSON object, such as an agent's `content` or an adapter's `values`.
interaction::FormValues read_form_values(json::Text object);

/// A `requestedSchema` for these fields, to ask through an agent.
json::OwnedText write_requested_schema(const std::vector<interaction::Field>& fields);

/// An indented JSON document for the user to fill in: defaults, and blanks for what is required.
json::OwnedText arguments_template(json::Text input_schema);

}  // namespace interlude::mcp
