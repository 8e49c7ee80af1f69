#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/version.h"
#include "native/cli/commands.h"

namespace interlude::native {
namespace {

/// Left alone, roff takes some of these for requests, and curls others so that they cannot be
/// pasted.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '`': out += "\\(ga"; break;
      case '~': out += "\\(ti"; break;
      default: out += letter;
    }
  }
  return out;
}

std::string footer_roff(std::string_view footer) {
  std::string out;
  bool is_in_example = false;
  bool starts_paragraph = true;
  for (const std::string_view line : split(footer, '\n')) {
    const bool is_example = line.starts_with(' ');
    if (std::exchange(is_in_example, is_example) != is_example) {
      out += is_example ? ".RS 2\n.nf\n" : ".fi\n.RE\n";
    }
    if (std::exchange(starts_paragraph, line.empty()) && !line.empty()) out += ".PP\n";
    if (!line.empty()) out += roff(line.substr(is_example ? 2 : 0)) + '\n';
  }
  return is_in_example ? out + ".fi\n.RE\n" : out;
}

std::string parameter_roff(const Parameter& parameter) {
  const std::string flags = roff(join(parameter.flags, ", "));
  return concat(".TP\n", flags.empty() ? "" : "\\fB" + flags + "\\fR",
                flags.empty() || parameter.value.empty() ? "" : " ",
                parameter.value.empty() ? "" : "\\fI" + roff(parameter.value) + "\\fR", '\n',
                roff(parameter.summary), ".\n");
}

std::string command_roff(const CommandDefinition& command, const std::string& path,
                         const CommandDefinition& program) {
  if (command.summary.empty()) return "";
  std::string usage = path;
  std::string parameters;
  for (const Parameter& one : command.parameters) {
    const bool is_shared = std::ranges::count(program.parameters, one.name(), &Parameter::name) > 0;
    if (!is_shared && !one.summary.empty()) parameters += parameter_roff(one);
    if (!one.flags.empty()) continue;
    const std::string name = concat(one.value, one.repeats ? "..." : "");
    usage += one.is_required ? ' ' + name : concat(" [", name, ']');
  }
  std::string out = concat(".SS \"", roff(usage), "\"\n", roff(command.summary), ".\n", parameters,
                           footer_roff(command.footer));
  for (const CommandDefinition& inner : command.commands) {
    out += command_roff(inner, concat(path, ' ', inner.name), program);
  }
  return out;
}

}  // namespace

std::string manual_page(const CommandDefinition& program) {
  std::string out = concat(".TH INTERLUDE 1 \"\" \"interlude ", version(), "\"\n.nh\n.ad l\n",
                           ".SH NAME\ninterlude \\- finish MCP calls that need you in a browser\n",
                           ".SH SYNOPSIS\n\\fBinterlude\\fR [\\fIOPTIONS\\fR] \\fICOMMAND\\fR\n",
                           ".SH DESCRIPTION\n", roff(trim(program.summary)), '\n',
                           footer_roff(program.footer), ".SH OPTIONS\n");
  for (const Parameter& option : program.parameters) out += parameter_roff(option);
  out += ".SH COMMANDS\n";
  for (const CommandDefinition& command : program.commands) {
    out += command_roff(command, concat(program.name, ' ', command.name), program);
  }
  return out;
}

}  // namespace interlude::native
