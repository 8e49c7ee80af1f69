// The programs with which servers open a browser, and what their arguments ask for.
#include <algorithm>

#include "core/text/strings.h"
#include "mcp/caught/stand_in_opener.h"

namespace interlude::mcp {
namespace {

struct OpenerProgram {
  std::string_view name;
  /// For a program that does more than open things.
  std::string_view subcommand;
};

// npm's `open` brings its own xdg-open, which runs the desktop's opener. The packages of Python,
// Go and Rust try `$BROWSER`, or several of these in turn.
constexpr OpenerProgram opener_programs[] = {
    {browser_stand_in}, {"xdg-open"},         {"open"},        {"gio", "open"},
    {"gvfs-open"},      {"gnome-open"},       {"kde-open"},    {"kde-open5"},
    {"kfmclient"},      {"mate-open"},        {"exo-open"},    {"qtxdg-mat", "open"},
    {"dde-open"},       {"x-www-browser"},    {"www-browser"}, {"enlightenment_open"},
    {"wslview"},        {"sensible-browser"},
};

constexpr std::string_view default_application_finder = "xdg-mime";

bool is_web_link(std::string_view argument) {
  const std::string start = ascii_lower(trim(argument).substr(0, 6));
  return start.starts_with("http:") || start == "https:";
}

}  // namespace

std::vector<std::string> opener_names() {
  std::vector<std::string> names{std::string(default_application_finder)};
  for (const OpenerProgram& program : opener_programs) names.emplace_back(program.name);
  return names;
}

OpenerCommand read_opener_command(std::string_view name, std::span<const std::string> arguments) {
  if (name == default_application_finder) {
    const std::string query = join(arguments, " ");
    return {.asks_for_default_browser = query == "query default x-scheme-handler/http" ||
                                        query == "query default x-scheme-handler/https"};
  }
  const auto* const program = std::ranges::find(opener_programs, name, &OpenerProgram::name);
  if (program == std::end(opener_programs) || arguments.empty()) return {};
  if (!program->subcommand.empty() && arguments.front() != program->subcommand) return {};

  OpenerCommand command;
  std::ranges::copy_if(arguments, std::back_inserter(command.links), is_web_link);
  return command;
}

}  // namespace interlude::mcp
