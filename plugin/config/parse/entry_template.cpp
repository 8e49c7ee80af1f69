#include "config/parse/entry_template.h"

#include <algorithm>

#include "config/format/document.h"
#include "config/format/shell_words.h"
#include "config/parse/entry_reader.h"
#include "config/parse/wrapping.h"
#include "core/path.h"
#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

enum class Transport { unstated, stdio, http, sse };

Transport read_transport(MemberReader& entry) {
  const Spellings key = {"type", "transport", "transportType"};
  json::Text type = entry.value(key);
  if (json::is_object(type)) type = json::member(type, "type");
  if (type.empty() || type == R"("")") return Transport::unstated;

  std::string word = ascii_lower(json::as_string(type).value_or(""));
  std::erase_if(word, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (word == "stdio" || word == "local") return Transport::stdio;
  if (word == "sse" || word == "httpsse") return Transport::sse;
  if (word == "http" || word == "https" || word == "streamablehttp" || word == "streamable" ||
      word == "httpstream" || word == "remote") {
    return Transport::http;
  }
  entry.reject(key, R"(must be "stdio", "http" or "sse")");
  return Transport::unstated;
}

bool has_valid_names(const Headers& headers) {
  return std::ranges::all_of(headers, is_header_name, &Headers::value_type::first);
}

void read_remote(MemberReader& entry, EntryTemplate& entry_template) {
  HttpAddress& http = entry_template.http;
  http.headers = entry.pairs({"headers", "http_headers"});
  for (const auto& [name, variable] : entry.pairs({"env_http_headers"})) {
    http.headers.emplace_back(name, concat("${env:", variable, '}'));
  }
  if (const std::string variable = entry.text({"bearer_token_env_var"}); !variable.empty()) {
    http.headers.emplace_back("Authorization", concat("Bearer ${env:", variable, '}'));
  }
  // The name is not quoted: a slip such as "Authorization: Bearer ..." has the secret in it.
  if (!has_valid_names(http.headers)) {
    entry.reject({"headers", "http_headers", "env_http_headers"},
                 "has a name with a space, a colon or the like in it");
  }
  entry_template.headers_helper = trim(entry.text({"headersHelper", "http_headers_helper"}));
  http.ca_file = Path(entry.text({"caFile"}));
  http.oauth = read_oauth_settings({entry.value({"oauth", "auth"}), entry_template.flaw});
  if (http.oauth.scopes.empty()) http.oauth.scopes = entry.one_or_list({"scopes"});
}

void set_words(EntryTemplate& entry_template, const std::vector<std::string>& words) {
  entry_template.command = words.front();
  entry_template.arguments.assign(words.begin() + 1, words.end());
}

void read_local(MemberReader& entry, std::vector<std::string> words,
                EntryTemplate& entry_template) {
  std::ranges::move(entry.list({"args"}), std::back_inserter(words));
  set_words(entry_template, words);
  entry_template.directory = entry.text({"cwd"});
}

/// Most tools count `timeout` in milliseconds, but Cline and Roo Code in seconds, up to an hour.
std::optional<Duration> read_timeout(MemberReader& entry) {
  const auto number = [&](Spellings key) {
    const std::string text = scalar_text(entry.value(key)).value_or("");
    return json::as_number(json::unvalidated(text)).value_or(0);
  };
  const double timeout = number({"timeout"});
  const bool is_of_cline = !entry.value({"autoApprove", "alwaysAllow", "transportType"}).empty();
  const bool is_seconds = timeout < 1000 || (is_of_cline && timeout <= 3600);
  const double seconds = timeout <= 0 ? number({"tool_timeout_sec"})
                         : is_seconds ? timeout
                                      : timeout / 1000;
  if (seconds <= 0) return std::nullopt;
  constexpr double year = 365 * 24 * 60 * 60;
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(std::min(seconds, year)));
}

void read_environment(MemberReader& entry, EntryTemplate& entry_template) {
  const Spellings key = {"env", "environment"};
  for (const auto& [name, value] : named_values(entry.value(key))) {
    if (value == "null") entry_template.unset_variables.insert(name);
  }
  for (auto& [name, value] : entry.pairs(key)) {
    if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != name.npos) {
      entry.reject(key, "has a name that is empty or has '=' in it");
    }
    // mcphub.nvim's older way to write a command.
    entry_template.environment[name] =
        value.starts_with("$: ") ? concat("${cmd", value.substr(1), '}') : std::move(value);
  }
  entry_template.env_files = entry.one_or_list({"envFile"});
  std::erase(entry_template.env_files, "");
  if (entry.value({"env_vars"}).empty()) return;
  entry_template.inherited_variables = entry.list({"env_vars"});
}

/// Puts the server that an entry wraps in the place of `interlude mcp`.
void see_through_wrapper(EntryTemplate& entry_template) {
  auto wrapping = read_wrapping(entry_template.with_arguments({entry_template.command}));
  if (Result<CommandLine> line = split_command_line(entry_template.command); line && !wrapping) {
    wrapping = read_wrapping(entry_template.with_arguments(line->words));
    if (!wrapping) return;
    line->environment.merge(entry_template.environment);
    entry_template.environment = std::move(line->environment);
  }
  if (!wrapping) return;

  entry_template.wrapped_as = wrapping->name_or_default();
  if (!wrapping->is_remote()) return set_words(entry_template, wrapping->command);
  entry_template.is_remote = true;
  set_words(entry_template, {""});
  entry_template.http = wrapping->address([&](const std::string& variable) {
    const auto own = entry_template.environment.extract(variable);
    return own ? own.mapped() : concat("${", variable, '}');
  });
}

}  // namespace

EntryTemplate read_entry_template(json::Text object) {
  EntryTemplate entry_template;
  const auto reject = [&](const SafeText& what) {
    if (!entry_template.flaw) entry_template.flaw = Flaw{object, what};
  };
  if (!json::is_object(object)) reject(R"(it must be an object with a "command" or a "url")");

  MemberReader entry(object, entry_template.flaw);
  const Transport transport = read_transport(entry);
  entry_template.http.url = trim(entry.text({"url", "serverUrl", "httpUrl"}));
  entry_template.http.prefers_sse = transport == Transport::sse;
  entry_template.is_remote = transport == Transport::unstated ? !entry_template.http.url.empty()
                                                              : transport != Transport::stdio;

  std::vector<std::string> words = entry.one_or_list({"command"});
  if (words.empty()) words.emplace_back();
  words.front() = std::string(trim(words.front()));
  const bool has_command = !words.front().empty();
  if (entry_template.is_remote) {
    if (entry_template.http.url.empty()) reject(R"(its type needs a "url")");
    if (transport == Transport::unstated && has_command) {
      reject(R"(it has both a "command" and a "url"; remove one, or set "type")");
    }
    read_remote(entry, entry_template);
  } else {
    if (!has_command && !entry.value({"settings"}).empty()) {
      reject(R"(only its Zed extension knows how to start it; give it a "command" or a "url")");
    } else if (!has_command) {
      reject(transport == Transport::stdio ? R"(its type needs a "command")"
                                           : R"(it needs a "command" or a "url")");
    }
    read_local(entry, std::move(words), entry_template);
  }
  read_environment(entry, entry_template);
  see_through_wrapper(entry_template);
  if (!has_valid_names(entry_template.http.headers)) {
    reject("a header's name has a space or the like in it");
  }
  read_restrictions(entry, entry_template);
  entry_template.request_time = read_timeout(entry);
  entry_template.catches_links = entry.flag({"catchLinks"}).value_or(true);
  entry_template.is_shared = entry.flag({"shared"}).value_or(false);
  if (entry_template.is_shared && entry_template.is_remote)
    entry.reject({"shared"}, R"(is for a "command" only)");
  return entry_template;
}

bool runs_gateway(const EntryTemplate& entry_template, std::string_view executable) {
  const Result<CommandLine> line = split_command_line(entry_template.command);
  return runs_gateway(entry_template.with_arguments({entry_template.command}), executable) ||
         (line && runs_gateway(entry_template.with_arguments(line->words), executable));
}

SafeText summary_of(const EntryTemplate& entry_template) {
  constexpr size_t longest = 80;
  if (entry_template.is_remote) {
    std::string_view host = entry_template.http.url;
    if (const size_t scheme = host.find("://"); scheme != host.npos) host.remove_prefix(scheme + 3);
    host = host.substr(0, host.find_first_of("/?#"));
    return safe_text(host.substr(host.rfind('@') + 1), longest);
  }
  const Result<CommandLine> line = split_command_line(entry_template.command);
  return line ? safe_text(Path(line->words.front()).name(), longest) : "";
}

}  // namespace interlude::config
