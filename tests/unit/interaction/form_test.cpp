#include "interaction/form.h"

#include <gtest/gtest.h>

namespace interlude::interaction {
namespace {

using FieldKind = Field::Kind;
using Picked = std::vector<std::string>;

/// A value that fits, and what is sent for it if that differs.
struct Fitting {
  FieldValue entered;
  std::optional<FieldValue> sent;
};

void check_field(const Field& field, const std::vector<Fitting>& fitting,
                 const std::vector<FieldValue>& wrong, const std::string& problem) {
  for (const auto& [entered, sent] : fitting) {
    EXPECT_EQ(check_form({field}, {{"", entered}}).values,
              (FormValues{{"", sent.value_or(entered)}}));
  }
  for (const FieldValue& entered : wrong) {
    CheckedForm form = check_form({field}, {{"", entered}});
    EXPECT_EQ(form.problems[""], problem) << ::testing::PrintToString(entered);
    EXPECT_TRUE(form.values.empty());
  }
}

TEST(Form, ANumberIsWrittenWithTheFewestDigits) {
  EXPECT_EQ(number_text(100000), "100000");
  EXPECT_EQ(number_text(-0.1), "-0.1");
  EXPECT_EQ(number_text(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(number_text(9007199254740991), "9007199254740991");
  EXPECT_EQ(number_text(1.5e-7), "1.5e-07");
  EXPECT_EQ(number_text(1e21), "1e+21");
}

TEST(Form, TextIsMeasuredInCharacters) {
  check_field({.minimum = 2, .maximum = 3}, {{"ab"}, {" a "}, {"😀😀😀"}}, {"😀", "abcd", true},
              "Enter 2 to 3 characters.");
  check_field({.maximum = 1}, {{"a"}}, {"ab"}, "Enter at most 1 character.");
}

TEST(Form, Formats) {
  check_field({.format = "email"}, {{"a+b@c.example"}, {" a@bücher.de ", "a@bücher.de"}},
              {"a", "@c.example", "a@b", "a@b@c.example", "a b@c.example", "a@c..example"},
              "Enter an email address.");
  check_field({.format = "uri"}, {{"https://a.example/b"}, {"urn:a:b"}},
              {"a.example", ":a", "1:a", "https:", "https://a b"}, "Enter a URI with its scheme.");
  check_field({.format = "date"}, {{"2024-02-29"}}, {"2023-02-29", "2024-13-01", "2024-1-1"},
              "Enter a date such as 2030-01-31.");
  check_field({.format = "date-time"}, {{"2024-02-29T23:59:60Z"}, {"2024-01-01t00:00:00.5-03:30"}},
              {"2024-01-01", "2024-01-01T09:00:00", "2024-01-01T24:00:00Z", "2024-01-01T09:00:00.Z",
               "2024-01-01T09:00:00+0100"},
              "Enter a time such as 2030-01-31T09:00:00Z.");
}

TEST(Form, Patterns) {
  check_field({.pattern = R"(^(?:[A-Z]{2})-\d+$)"}, {{"AB-12"}}, {"ab-12", "AB-12x"},
              R"(Enter text matching ^(?:[A-Z]{2})-\d+$.)");
  check_field({.minimum = 2, .pattern = "b"}, {{"abc"}}, {"b", "ac"},
              "Enter at least 2 characters matching b.");
}

TEST(Form, APatternThatIsBrokenForeignOrCostlyIsLeftToTheServer) {
  for (const char* const pattern : {"(", "(?i)b", "[a&&b]", "^(a+)+b"}) {
    check_field({.pattern = pattern}, {{std::string(64, 'a')}}, {}, "");
  }
}

TEST(Form, NumbersKeepTheirDigits) {
  check_field({.kind = FieldKind::number},
              {{"1.10"}, {"0.1234567890123456789"}, {"-1E3"}, {" +007 ", "7"}, {"-.5", "-0.5"}},
              {"1,5", "1.", "0x10", "NaN", "1e999", "+-1", "-", "1 2", "."}, "Enter a number.");
  check_field({.kind = FieldKind::integer}, {{"12345678901234567890123"}, {"50.00", "50"}},
              {"5.01", "1e-1"}, "Enter a whole number.");
}

TEST(Form, BoundsAreInclusive) {
  check_field({.kind = FieldKind::integer, .minimum = 1, .maximum = 100000}, {{"1"}, {"100000"}},
              {"0", "100001"}, "Enter a whole number from 1 to 100000.");
  check_field({.kind = FieldKind::number, .minimum = 0.1}, {{"0.1"}}, {"0.09"},
              "Enter a number of at least 0.1.");
}

TEST(Form, BooleansAndOptions) {
  check_field({.kind = FieldKind::boolean}, {{false}, {"Yes", true}, {"false", false}},
              {"maybe", Picked{"true"}}, "Choose yes or no.");
  const std::vector<Field::Option> options{{"a", "A"}, {"b", "B"}, {"", "None"}};
  check_field({.kind = FieldKind::choice, .options = options}, {{"a"}, {""}}, {"A", Picked{"a"}},
              "Choose one of the options.");
  check_field({.kind = FieldKind::choices,
               .required = true,
               .minimum = 1,
               .maximum = 2,
               .options = options},
              {{Picked{"b", "a", "b"}, Picked{"b", "a"}}, {"a", Picked{"a"}}},
              {Picked{}, Picked{"a", "b", ""}, Picked{"c"}}, "Choose 1 to 2 of the options.");
}

TEST(Form, Json) {
  check_field({.kind = FieldKind::json, .format = "object"}, {{" {\"a\": 1.0} ", "{\"a\": 1.0}"}},
              {"{a}", "[]", "{},\"b\":1"}, "Enter a JSON object.");
}

TEST(Form, WhatIsLeftOutTakesItsDefaultAndWhatIsEmptiedDoesNot) {
  const std::vector<Field> fields{
      {.name = "absent"},
      {.name = "defaulted", .kind = FieldKind::integer, .required = true, .initial = "3"},
      {.name = "emptied", .initial = "a"},
      {.name = "unticked", .kind = FieldKind::choices, .options = {{"a"}}, .initial = Picked{"a"}},
      {.name = "untouched", .kind = FieldKind::choices, .minimum = 1, .options = {{"a"}}},
      {.name = "needed", .required = true},
  };
  const auto [values, problems] = check_form(
      fields,
      {{"emptied", ""}, {"unticked", Picked{}}, {"untouched", Picked{}}, {"stranger", "a"}});
  EXPECT_EQ(values, (FormValues{{"defaulted", "3"}, {"unticked", Picked{}}}));
  EXPECT_EQ(problems, (decltype(problems){{"needed", "This is required. Enter some text."}}));
}

}  // namespace
}  // namespace interlude::interaction
