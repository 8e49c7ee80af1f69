#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/json_text.h"

/// RFC 6570 templates, with a string or a number for each variable.
namespace interlude::link {

struct TemplateVariable {
  std::string name;
  /// False in a query, a fragment or a parameter.
  bool is_required = false;
};

std::vector<TemplateVariable> variables_of(std::string_view uri_template);

/// `values` is an object. A variable that it lacks is left out.
std::string expand_template(std::string_view uri_template, json::Text values);

}  // namespace interlude::link
