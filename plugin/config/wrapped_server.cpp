#include "config/wrapped_server.h"

#include "config/resolve/plain_http.h"
#include "core/errors.h"
#include "core/text/text.h"
#include "link/url.h"

namespace interlude::config {
namespace {

/// An error is a clause.
Result<HttpAddress> wrapped_address(const Wrapping& wrapping, const Host& host,
                                    const std::vector<std::string>& allow_hosts) {
  std::optional<std::string> missing;
  HttpAddress address = wrapping.address([&](const std::string& variable) {
    const std::optional<std::string> value = host.variable(variable);
    if (!value) missing = variable;
    return std::string(trim(value.value_or("")));
  });

  if (missing) return unavailable("the variable ", quoted_name(*missing), " is not set");
  for (const auto& [name, value] : address.headers) {
    if (value.find_first_of("\r\n") == value.npos) continue;
    return unavailable("its header ", quoted_name(name), " has a line break in it");
  }
  const Result<link::Url> url = link::parse_url(address.url);
  if (!url) return unavailable("its address is no http or https URL, or has a password in it");

  // A value from a variable counts as a credential here, as it does in a file.
  HttpAddress written = address;
  for (const auto& header : wrapping.variables_by_header()) {
    written.headers.emplace_back(header.first, "${}");
  }
  if (const auto key = key_exposed_by_plain_http(written, *url, allow_hosts)) {
    return Error{Reason::blocked, concat("its ", *key, ' ', plain_http_remedy(*url))};
  }
  return address;
}

}  // namespace

Entry WrappedServer::entry(const Host& host) const {
  const std::string name = wrapping.name_or_default();
  const json::OwnedText server =
      json::object_of({{"command", json::quoted_list_of(wrapping.command)},
                       {"url", json::quote(wrapping.url)},
                       {"headers", json::quoted_list_of(wrapping.headers)}});
  const std::string variables = concat(wrapping.url_variable, ' ', wrapping.bearer_variable, ' ',
                                       join(wrapping.header_variables, " "));
  Entry entry{
      .name = name,
      .scope = Entry::Scope::built_in,
      // A sign-in is stored under the file, so an entry there of this name and URL shares it.
      .file = host.config_folder() / "mcp.json",
      .folder = host.working_directory(),
      .definition = json::object_of({{"server", server}, {"variables", json::quote(variables)}}),
      .summary = safe_text(name)};
  entry.is_remote = wrapping.is_remote();
  return entry;
}

Result<ServerAddress> WrappedServer::address(const Host& host,
                                             const std::vector<std::string>& allow_hosts) const {
  if (wrapping.is_remote()) {
    Result<HttpAddress> address = wrapped_address(wrapping, host, allow_hosts);
    if (address) return ServerAddress(std::move(*address));
    return Error{address.error().reason,
                 concat("The server ", quoted_name(wrapping.name_or_default()), " cannot start: ",
                        address.error().message, ". Its entry is in the agent's configuration.")};
  }
  Command command{.program = wrapping.command.front(),
                  .arguments = {wrapping.command.begin() + 1, wrapping.command.end()}};
  for (const auto& [name, value] : agents_variables) {
    if (value) {
      command.environment[name] = *value;
    } else {
      command.unset_variables.insert(name);
    }
  }
  return ServerAddress(std::move(command));
}

}  // namespace interlude::config
