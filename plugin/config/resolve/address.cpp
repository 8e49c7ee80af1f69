#include "config/resolve/address.h"

#include <set>

#include "config/format/document.h"
#include "config/format/shell_words.h"
#include "config/parse/entry_template.h"
#include "config/resolve/plain_http.h"
#include "core/errors.h"
#include "core/path.h"
#include "core/text/encoding.h"
#include "core/text/text.h"
#include "link/url.h"

namespace interlude::config {
namespace {

std::set<std::string> variables_withheld(const EntryTemplate& entry_template, const Host& host) {
  std::set<std::string> withheld = entry_template.unset_variables;
  if (!entry_template.inherited_variables) return withheld;
  const Conventions& system = host.conventions();
  std::set<std::string> kept;
  for (const std::string& name : *entry_template.inherited_variables)
    kept.insert(system.variable_key(name));
  for (const auto& [name, value] : host.environment()) {
    if (!system.is_login_variable(name) && !kept.contains(system.variable_key(name)))
      withheld.insert(name);
  }
  return withheld;
}

/// As `Bearer ${TOKEN:-}` gives. It holds no credential, so it must not stand in a sign-in's way.
bool is_empty_authorization(const std::pair<std::string, std::string>& header) {
  const std::string value = ascii_lower(header.second);
  return equal_ignoring_case(header.first, "Authorization") &&
         (value.empty() || value == "bearer" || value == "basic" || value == "token");
}

bool can_listen_at(const link::Url& redirect) {
  return redirect.scheme == "http" &&
         (redirect.host == "localhost" || redirect.host == "127.0.0.1") &&
         redirect.text.find('#') == std::string::npos;
}

/// Fills in one template. After the first failure it reads nothing more, and gives empty text.
struct Resolver {
  Result<ServerAddress> resolve() {
    load_environment();
    ServerAddress address = server.is_remote ? ServerAddress(remote()) : ServerAddress(local());
    if (error) return *error;
    return address;
  }

  void fail(const SafeText& key, const SafeText& clause, Reason reason = Reason::unavailable) {
    if (error) return;
    error = Error{reason,
                  concat("The server ", quoted_name(entry.name), " cannot start: its ", key, " in ",
                         safe_text(entry.file), ' ', clause, clause.ends_with('.') ? "" : ".")};
  }

  std::string checked(const SafeText& key, Result<std::string> value) {
    if (!value) fail(key, value.error().message, value.error().reason);
    if (value && value->find('\0') != value->npos)
      fail(key, "has a NUL character in it; remove it");
    return value ? std::move(*value) : "";
  }

  std::string text(const SafeText& key, std::string_view written) {
    return error ? "" : checked(key, variables.expand(written));
  }

  std::string word(const SafeText& key, std::string_view written) {
    return error ? "" : checked(key, variables.expand_path(written));
  }

  Path path(const SafeText& key, std::string_view written) {
    const std::string filled = word(key, written);
    if (filled.empty()) return {};
    return (entry.folder.empty() ? entry.file.parent() : entry.folder) / filled;
  }

  void load_env_file(std::string_view written) {
    const SafeText key = "\"envFile\"";
    const Path file = path(key, written);
    if (error || file.empty()) return;
    const auto bytes = files.read(file);
    if (!bytes) return fail(key, concat("cannot be read: ", bytes.error().message));
    if (!*bytes) {
      return fail(key, concat("names ", safe_text(written),
                              ", which does not exist; make it, or remove the key"));
    }
    Result<Environment> loaded = parse_env_file(file, **bytes);
    if (!loaded) return fail(key, concat("is malformed: ", loaded.error().message));
    for (const auto& [name, value] : *loaded) variables.set(name, checked(key, value));
  }

  void set_variables(const Environment& written) {
    Environment filled;
    for (const auto& [name, value] : written) {
      filled[name] = word(concat("variable ", quoted_name(name)), value);
    }
    for (auto& [name, value] : filled) variables.set(name, std::move(value));
  }

  void load_environment() {
    variables.unset = variables_withheld(server, variables.host);
    for (const std::string& file : server.env_files) load_env_file(file);
    for (const std::string& name : server.unset_variables) variables.set(name, std::nullopt);
    set_variables(server.environment);
  }

  /// Some tools take a whole command line as `command`, and others a path with spaces in it.
  std::vector<std::string> command_words(const Path& directory) {
    const SafeText key = "\"command\"";
    const std::string whole = word(key, server.command);
    const Result<CommandLine> line = split_command_line(server.command);
    if (line && line->words == std::vector{server.command}) return {whole};
    if (!Path(whole).is_bare_name() && files.status(directory / whole)) return {whole};
    if (!line) return {checked(key, unavailable(line.error().message))};

    std::vector<std::string> words;
    for (const std::string& written : line->words) words.push_back(word(key, written));
    const bool starts_as_path = !Path(words[0]).is_bare_name() && whole.starts_with(words[0]);
    if (starts_as_path && !files.status(directory / words[0])) return {whole};
    set_variables(line->environment);
    return words;
  }

  Command local() {
    Command command{.directory = path("\"cwd\"", server.directory)};
    if (command.directory.empty()) command.directory = entry.folder;

    std::vector<std::string> words = command_words(command.directory);
    for (const std::string& argument : server.arguments) {
      words.push_back(word("\"args\"", argument));
    }
    if (words[0].empty()) fail("\"command\"", "is empty once its variables are filled in");
    if (runs_gateway(words, variables.host.executable())) {
      fail("\"command\"", "runs `interlude mcp`, which would start itself without end");
    }
    const bool is_path = !Path(words[0]).is_bare_name();
    command.program = is_path ? command.directory / words[0] : words[0];
    command.arguments.assign(words.begin() + 1, words.end());
    command.environment = variables.own;
    command.unset_variables = variables.unset;
    // Ours names the workspace, and some programs believe it.
    if (entry.is_restricted) command.environment["PWD"] = command.directory;
    return command;
  }

  /// Whichever project happens to be open has no say in whom a user's entry trusts.
  Path certificates_path() {
    const SafeText key = "\"caFile\"";
    if (entry.scope != Entry::Scope::user) return path(key, server.http.ca_file);
    const std::string filled = word(key, server.http.ca_file);
    return filled.empty() ? "" : entry.file.parent() / filled;
  }

  void add_helpers_headers(HttpAddress& address) {
    const SafeText key = "\"headersHelper\"";
    if (error || server.headers_helper.empty() || !variables.slow) return;
    // One helper may serve several entries, and Claude Code tells it which in this way.
    Variables helpers = variables;
    helpers.own["CLAUDE_CODE_MCP_SERVER_NAME"] = entry.name;
    helpers.own["CLAUDE_CODE_MCP_SERVER_URL"] = address.url;
    const std::string output = checked(key, helpers.output_of(server.headers_helper));
    const Result<json::Text> printed = json::validate(output);
    if (!printed || !json::is_object(*printed)) {
      return fail(
          key, "must print one JSON object of headers; run it in a terminal to see what it prints");
    }
    for (const auto& [name, written] : named_values(*printed)) {
      const std::optional<std::string> value = scalar_text(written);
      if (!value || !is_header_name(name) ||
          value->find_first_of(std::string_view("\r\n\0", 3)) != value->npos) {
        return fail(
            key,
            "printed a header that cannot be sent; each needs a plain name and one line of text");
      }
      std::erase_if(address.headers, [&name = name](const auto& header) {
        return equal_ignoring_case(header.first, name);
      });
      address.headers.emplace_back(name, trim(*value));
    }
  }

  HttpAddress remote() {
    HttpAddress address = server.http;
    address.url = trim(text("\"url\"", address.url));
    if (const Result<link::Url> url = link::parse_url(address.url); !url) {
      fail("\"url\"",
           "must be an http or https address, with any user name or password in \"headers\"");
    } else if (!server.headers_helper.empty() && is_open_to_others(*url, allow_hosts)) {
      fail("\"headersHelper\"", plain_http_remedy(*url), Reason::blocked);
    } else if (const auto key = key_exposed_by_plain_http(server.http, *url, allow_hosts)) {
      fail(*key, plain_http_remedy(*url), Reason::blocked);
    }
    for (auto& [name, value] : address.headers) {
      const SafeText key = concat("header ", quoted_name(name));
      value = std::string(trim(text(key, value)));
      if (value.find_first_of("\r\n") != value.npos) fail(key, "has a line break in it; remove it");
    }
    add_helpers_headers(address);
    std::erase_if(address.headers, is_empty_authorization);
    address.ca_file = certificates_path();
    fill_in(address.oauth);
    return address;
  }

  void fill_in(OAuthSettings& oauth) {
    const SafeText key = "\"oauth\"";
    for (std::string* value : {&oauth.client_id, &oauth.client_secret, &oauth.client_metadata_url,
                               &oauth.redirect_uri, &oauth.provider_metadata_url}) {
      *value = trim(text(key, *value));
    }
    for (auto& [name, value] : oauth.authorization_params) value = text(key, value);
    const std::string scopes = text(key, join(std::exchange(oauth.scopes, {}), " "));
    for (const std::string_view scope : split(scopes, ' ')) {
      if (!scope.empty()) oauth.scopes.emplace_back(scope);
    }

    if (!oauth.provider_metadata_url.empty() && !link::parse_url(oauth.provider_metadata_url)) {
      fail("\"authServerMetadataUrl\"", "must be an http or https address");
    }
    if (oauth.redirect_uri.empty()) return;
    const Result<link::Url> redirect = link::parse_url(oauth.redirect_uri);
    if (!redirect || !can_listen_at(*redirect)) {
      return fail("\"redirectUri\"",
                  "must start with http://localhost or http://127.0.0.1, where Interlude listens, "
                  "and have no # in it");
    }
    oauth.redirect_port = redirect->port.value_or(oauth.redirect_port);
  }

  const Entry& entry;
  Variables variables;
  Files& files;
  const std::vector<std::string>& allow_hosts;
  const EntryTemplate server = read_entry_template(json::member(entry.definition, "server"));
  std::optional<Error> error;
};

}  // namespace

Result<ServerAddress> resolve_address(const Entry& entry, Variables variables, Files& files,
                                      const std::vector<std::string>& allow_hosts) {
  return Resolver{entry, std::move(variables), files, allow_hosts}.resolve();
}

}  // namespace interlude::config
