#include "link/uri_template.h"

#include <algorithm>
#include <utility>

#include "core/text/character.h"
#include "core/text/scanning.h"
#include "core/text/strings.h"
#include "link/url.h"

namespace interlude::link {
namespace {

struct Operator {
  char sign;
  std::string_view first;
  std::string_view separator;
  bool is_named = false;
  bool keeps_reserved = false;
};
constexpr Operator plain_operator{'\0', "", ","};
constexpr Operator operators[] = {{'+', "", ",", false, true},
                                  {'#', "#", ",", false, true},
                                  {'.', ".", "."},
                                  {'/', "/", "/"},
                                  {';', ";", ";", true},
                                  {'?', "?", "&", true},
                                  {'&', "&", "&", true}};

struct Expression {
  std::string_view literal_before;
  Operator kind = plain_operator;
  /// Each with any `*` or `:length`.
  std::vector<std::string_view> variables;
};

/// The last has no variables, and holds the text that ends the template.
std::vector<Expression> expressions_of(std::string_view text) {
  std::vector<Expression> expressions;
  for (;;) {
    const size_t open = text.find('{');
    const size_t close = text.find('}', open);
    if (close == text.npos) break;
    Expression& expression = expressions.emplace_back(Expression{text.substr(0, open)});
    const auto* const kind = std::ranges::find(operators, text[open + 1], &Operator::sign);
    const size_t start = open + (kind == std::end(operators) ? 1 : 2);
    if (kind != std::end(operators)) expression.kind = *kind;
    expression.variables = split(text.substr(start, close - start), ',');
    text.remove_prefix(close + 1);
  }
  expressions.push_back({text});
  return expressions;
}

std::string_view name_of_variable(std::string_view variable) {
  return variable.substr(0, variable.find_first_of("*:"));
}

std::string cut_to_length(std::string_view value, std::string_view variable) {
  std::string kept;
  uint64_t left = parse_unsigned(split_once(variable, ':').second).value_or(value.size());
  for (; left > 0 && !value.empty(); --left) kept += take_character(value).bytes;
  return kept;
}

}  // namespace

std::vector<TemplateVariable> variables_of(std::string_view uri_template) {
  std::vector<TemplateVariable> variables;
  for (const auto& [literal, kind, written] : expressions_of(uri_template)) {
    for (const std::string_view variable : written) {
      const std::string_view name = name_of_variable(variable);
      if (std::ranges::count(variables, name, &TemplateVariable::name) != 0) continue;
      variables.push_back({std::string(name), !kind.is_named && kind.sign != '#'});
    }
  }
  return variables;
}

std::string expand_template(std::string_view uri_template, json::Text values) {
  constexpr std::string_view unsafe = R"("<>\^`{|})";
  constexpr std::string_view unsafe_or_reserved = R"("<>\^`{|}%:/?#[]@!$&'()*+,;=)";
  std::string uri;
  for (const auto& [literal, kind, variables] : expressions_of(uri_template)) {
    uri += literal;
    std::string_view before = kind.first;
    for (const std::string_view variable : variables) {
      const json::Text given = json::member(values, name_of_variable(variable));
      if (given.empty() || given == "null") continue;
      const std::string value =
          cut_to_length(json::as_string(given).value_or(std::string(given)), variable);
      uri += std::exchange(before, kind.separator);
      if (kind.is_named) uri += name_of_variable(variable);
      if (kind.is_named && (kind.sign != ';' || !value.empty())) uri += '=';
      uri += percent_encode(value, kind.keeps_reserved ? unsafe : unsafe_or_reserved);
    }
  }
  return uri;
}

}  // namespace interlude::link
