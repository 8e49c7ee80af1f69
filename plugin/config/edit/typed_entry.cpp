#include "config/edit/typed_entry.h"

#include <algorithm>
#include <optional>
#include <span>

#include "config/format/shell_words.h"
#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/scanning.h"
#include "link/address.h"
#include "link/url.h"

namespace interlude::config {
namespace {

/// Without a scheme, it takes a port, an address, or a dotted name and a path to tell a URL from a
/// program such as `server.py`.
std::optional<std::string> url_in(std::string_view target) {
  if (target.find("://") < target.find_first_of(" \t=")) return std::string(target);
  const std::string_view authority = target.substr(0, target.find('/'));
  if (target.find_first_of(" \t\\") != target.npos || authority.empty() || authority[0] == '.') {
    return std::nullopt;
  }
  const Result<link::Url> url = link::parse_url(concat("http://", target));
  if (!url) return std::nullopt;
  const size_t colon = authority.rfind(':');
  const bool has_port = colon != authority.npos && parse_unsigned(authority.substr(colon + 1));
  const bool is_loopback = link::network_of_host(url->host) == link::Network::loopback;
  const size_t dot = authority.rfind('.');
  // `node-v22.1/bin/node` is no host, since its last label is no word.
  const bool is_dotted_name =
      dot != authority.npos && authority != target &&
      (url->host == authority || !parse_unsigned(authority.substr(dot + 1)));
  if (!has_port && !is_loopback && !is_dotted_name) return std::nullopt;
  return concat(is_loopback ? "http://" : "https://", target);
}

Result<json::OwnedText> entry_for_command(const TypedServer& server, const Host& host) {
  if (!server.headers.empty()) return invalid("Headers are for a URL. A program takes variables.");
  Result<CommandLine> line = server.target.size() == 1 ? split_command_line(trim(server.target[0]))
                                                       : CommandLine{.words = server.target};
  if (!line) return invalid("The command ", line.error().message, '.');
  for (const std::string& setting : server.environment) {
    const auto [name, value] = split_once(setting, '=');
    if (name == setting || !is_variable_name(name))
      return invalid("A variable is written as NAME=value.");
    line->environment[std::string(name)] = value;
  }
  if (runs_gateway(line->words, host.executable())) {
    return invalid("`interlude mcp` belongs in an agent's configuration, not in Interlude's.");
  }
  const auto arguments = std::span(line->words).subspan(1);
  return json::object_of({{"command", json::quote(line->words.front())},
                          {"args", arguments.empty() ? "" : json::quoted_list_of(arguments)},
                          {"env", object_of_strings(line->environment)}});
}

Result<json::OwnedText> entry_for_url(const TypedServer& server, const std::string& url) {
  if (server.target.size() > 1) return invalid("A URL takes no arguments.");
  if (!server.environment.empty()) {
    return invalid("Variables are for a program. A URL takes headers.");
  }
  if (url.find("${") == url.npos && !link::parse_url(url)) {
    return invalid("The address must be an http or https URL with no user name or password.");
  }
  json::OwnedText headers;
  for (const std::string_view header : server.headers) {
    const auto [name, value] = split_once(header, ':');
    if (name == header || !is_header_name(trim(name))) {
      return invalid("A header is written as 'Name: value'.");
    }
    headers = json::edited(headers, {{trim(name), json::quote(trim(value))}});
  }
  return json::object_of({{"type", R"("http")"}, {"url", json::quote(url)}, {"headers", headers}});
}

}  // namespace

Result<Addition> addition_for(const TypedServer& server, const Host& host) {
  constexpr size_t longest_name = 100;
  const std::string_view name = trim(server.name);
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (name.empty() || name.size() > longest_name || std::ranges::any_of(name, is_control)) {
    return invalid("A server needs a name of one line, at most 100 characters long.");
  }
  if (server.target.empty()) return invalid("A server needs a URL or a command.");

  const std::optional<std::string> url = url_in(trim(server.target.front()));
  Result<json::OwnedText> entry =
      url ? entry_for_url(server, *url) : entry_for_command(server, host);
  if (!entry) return entry.error();
  return Addition{.name = std::string(name), .entry = std::move(*entry), .declares_inputs = true};
}

}  // namespace interlude::config
