// The input is a schema, and also the values entered into the form that it describes.
#include "fuzz/fuzz.h"
#include "mcp/forms/form_schema.h"
#include "support/raw_json.h"

namespace interlude {
namespace {

void check_fields(const std::vector<interaction::Field>& fields, json::Text entered) {
  for (const auto& field : fields) {
    require(!field.label.empty() && is_fit_to_show(field.label) &&
                is_fit_to_show(field.description) && is_fit_to_show(hint_for(field)),
            "a field is fit to show");
    for (const auto& option : field.options) {
      require(is_fit_to_show(option.label), "an option is fit to show");
    }
  }
  const auto values = check_form(fields, mcp::read_form_values(entered)).values;
  require(check_form(fields, values).values.size() >= values.size(), "checked values pass again");
  const std::string answer = mcp::write_form(fields, values);
  require(json::validate(answer) && json::members(RawJson(answer)).size() == values.size() &&
              answer.find('\n') == answer.npos,
          "the answer is one line of JSON with a member for each value");
  require(static_cast<bool>(json::validate(mcp::write_requested_schema(fields))),
          "the schema for an agent is JSON");
}

}  // namespace

void fuzz(std::string_view input) {
  const auto schema = json::validate(input);
  if (!schema) return;

  check_fields(mcp::read_input_schema(*schema), *schema);
  require(static_cast<bool>(json::validate(mcp::arguments_template(*schema))),
          "a template is JSON");

  const auto fields = mcp::read_requested_schema(*schema);
  if (!fields) return require(is_fit_to_show(fields.error().message), "an error is fit to show");
  const std::string relayed = mcp::write_requested_schema(*fields);
  const auto again = mcp::read_requested_schema(RawJson(relayed));
  require(again && again->size() == fields->size(), "a form survives the trip to an agent");
}

}  // namespace interlude
