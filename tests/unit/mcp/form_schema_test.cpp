#include "mcp/forms/form_schema.h"

#include <gtest/gtest.h>

#include "core/limits.h"
#include "core/text/strings.h"
#include "support/raw_json.h"

namespace interlude::mcp {
namespace {

using FormFields = std::vector<interaction::Field>;

std::string schema_with(std::string_view property) {
  return concat(R"({"properties":{"f":)", property, R"(},"$defs":{
    "Colour":{"type":"string","enum":["red"],"title":"Colour"},"Loop":{"$ref":"#/$defs/Loop"}}})");
}

/// "label: kind (hint) value=label ... -> what is sent if nothing is entered"
std::string outline(const FormFields& fields) {
  const interaction::Field& field = fields.at(0);
  std::string text = concat(field.label, ": ", field.secret ? "secret " : "", name_of(field.kind));
  if (!hint_for(field).empty()) text += concat(" (", hint_for(field), ')');
  for (const auto& [value, label] : field.options) text += concat(' ', value, '=', label);
  if (field.initial) text += concat(" -> ", write_form(fields, check_form(fields, {}).values));
  return text;
}

/// Also checks that the field is the same after a trip through an agent's schema.
void check_requested(std::string_view property, std::string_view expected) {
  const auto fields = read_requested_schema(RawJson(schema_with(property)));
  ASSERT_TRUE(fields) << property;
  EXPECT_EQ(outline(*fields), expected);
  EXPECT_EQ(outline(*read_requested_schema(write_requested_schema(*fields))), expected);
}

void check_argument(std::string_view property, std::string_view expected) {
  EXPECT_EQ(outline(read_input_schema(RawJson(schema_with(property)))), expected);
}

std::string numbered(size_t count, std::string_view suffix) {
  std::vector<std::string> parts;
  while (parts.size() < count) parts.push_back(concat('"', parts.size(), '"', suffix));
  return join(parts, ",");
}

TEST(FormSchema, ReadsEveryKindOfTheSpecification) {
  check_requested(
      R"({"type":"string","title":"Mail","format":"email","minLength":3,"maxLength":9})",
      "Mail: text (an email address, of 3 to 9 characters)");
  check_requested(R"({"type":"string","default":"a\"b"})", R"(f: text -> {"f":"a\"b"})");
  check_requested(R"({"type":"number","maximum":2.5,"default":1.50})",
                  R"(f: number (a number of at most 2.5) -> {"f":1.50})");
  check_requested(R"({"type":"integer","default":9007199254740993})",
                  R"(f: integer (a whole number) -> {"f":9007199254740993})");
  check_requested(R"({"type":"string","pattern":"^a"})", "f: text (text matching ^a)");
  check_requested(R"({"type":"boolean","default":false})", R"(f: boolean -> {"f":false})");
  check_requested(R"({"type":"string","enum":["a","b","a"],"default":"b"})",
                  R"(f: choice a=a b=b -> {"f":"b"})");
  check_requested(R"({"type":"string","enum":["a","b"],"enumNames":["A"]})", "f: choice a=A b=b");
  check_requested(R"({"type":"string","oneOf":[{"const":"a","title":"A"}]})", "f: choice a=A");
  check_requested(R"({"type":"array","minItems":1,"items":{"enum":["a","b"]},"default":["b"]})",
                  R"(f: choices (at least 1 of the options) a=a b=b -> {"f":["b"]})");
  check_requested(R"({"type":"array","items":{"anyOf":[{"const":"a","title":"A"}]}})",
                  "f: choices a=A");
}

TEST(FormSchema, DropsADefaultThatDoesNotFit) {
  check_requested(R"({"type":"string","enum":["a"],"default":"b"})", "f: choice a=a");
  check_requested(R"({"type":"integer","default":"many"})", "f: integer (a whole number)");
}

TEST(FormSchema, LabelsAreSafeAndValuesExact) {
  check_requested(R"json({"title":"[a](b)\n\u202e","enum":["\u001b[1m","https://a"]})json",
                  "[a] (b): choice \x1b[1m=(blank) https://a=https[:]//a");
  const auto fields =
      read_requested_schema(RawJson(schema_with(R"({"type":"string","description":"a\rb"})")));
  EXPECT_EQ(fields->at(0).description, "a b");
}

TEST(FormSchema, RefusesWhatAnElicitationMayNotAsk) {
  for (const char* const property :
       {R"({"type":"object"})", "{}", "true", R"({"type":"array","items":{"type":"string"}})"}) {
    EXPECT_EQ(read_requested_schema(RawJson(schema_with(property))).error().message,
              "The form's field \"f\" is not a string, number, boolean or enum.");
  }
  EXPECT_FALSE(read_requested_schema({}));
  EXPECT_FALSE(read_requested_schema(R"({"properties":[]})"));
  EXPECT_TRUE(read_requested_schema(R"({"type":"object","properties":{}})")->empty());
}

TEST(FormSchema, HasLimits) {
  const auto with_fields = [](size_t count) {
    return concat(R"({"required":["200"],"properties":{)", numbered(count, R"(:{"type":"string"})"),
                  "}}");
  };
  EXPECT_TRUE(read_requested_schema(RawJson(with_fields(limits::form_fields))));
  EXPECT_EQ(read_requested_schema(RawJson(with_fields(limits::form_fields + 1))).error(),
            (Error{Reason::limit, "The form has more than the limit of 200 fields."}));
  EXPECT_EQ(read_input_schema(RawJson(with_fields(limits::form_fields + 1))).at(199).name, "200");

  const auto with_options = [](size_t count) {
    return concat("{\"enum\":[", numbered(count, ""), "]}");
  };
  EXPECT_TRUE(read_requested_schema(RawJson(schema_with(with_options(limits::form_options)))));
  for (const size_t count : {limits::form_options + 1, limits::form_field_bytes / 4}) {
    EXPECT_EQ(read_requested_schema(RawJson(schema_with(with_options(count)))).error().reason,
              Reason::limit);
    check_argument(with_options(count), "f: json (a JSON value)");
  }
}

TEST(FormSchema, SeesThroughWhatGeneratorsWrite) {
  check_argument(R"({"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"title":"N"})",
                 "N: integer (a whole number)");
  check_argument(R"({"type":["null","string"],"format":"password"})", "f: secret text");
  check_argument(R"({"type":"integer","exclusiveMinimum":0,"maximum":9007199254740991})",
                 "f: integer (a whole number of at least 1)");
  check_argument(R"({"allOf":[{"$ref":"#/$defs/Colour"}],"default":"red"})",
                 R"(Colour: choice red=red -> {"f":"red"})");
  check_argument(R"({"type":"array","items":{"$ref":"#/$defs/Colour"}})", "f: choices red=red");
  check_argument(R"({"enum":[1.0,"1.0",null],"default":1.0})",
                 R"(f: choice 1.0=1.0 "1.0"=1.0 -> {"f":1.0})");
}

TEST(FormSchema, AllElseIsTypedAsJson) {
  check_argument("{\"type\":\"object\",\"default\":{\"a\":\n1.0}}",
                 R"(f: json (a JSON object) -> {"f":{"a":1.0}})");
  check_argument(R"({"type":"array","items":{"type":"string"}})", "f: json (a JSON array)");
  for (const char* const property :
       {R"({"anyOf":[{"const":"a"},{"type":"number"}]})", R"({"type":["string","number"]})",
        R"({"$ref":"#/$defs/Loop"})", R"({"$ref":"https://a.example/b"})", "true"}) {
    check_argument(property, "f: json (a JSON value)");
  }
}

TEST(FormSchema, WritesAnswersInTheOrderOfTheFields) {
  const FormFields fields = read_input_schema(R"({"properties":{"z":{"type":"number"},
    "y":{"type":"boolean"},"x":{"type":"array","items":{"enum":[1,2]}},"w":{"type":"string"}}})");
  const auto entered = read_form_values(R"({"w":null,"x":[2,"1"],"y":true,"z":1.10,"v":1})");
  EXPECT_EQ(write_form(fields, check_form(fields, entered).values),
            R"({"z":1.10,"y":true,"x":[2,1]})");
}

TEST(FormSchema, ATemplateHasDefaultsAndBlanks) {
  EXPECT_EQ(arguments_template(R"({"required":["a","b","c","d"],"properties":{"a":{"type":"string"},
    "b":{"type":"integer","minimum":5},"c":{"enum":["x"]},"d":{"type":"object"},
    "e":{"type":"number","default":1.0},"optional":{"type":"string"}}})"),
            json::indented(R"({"a":"","b":5,"c":"x","d":{},"e":1.0})"));
  EXPECT_EQ(arguments_template({}), "{}");
}

}  // namespace
}  // namespace interlude::mcp
