#include <algorithm>
#include <array>

#include "config/resolve/plain_http.h"
#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/text.h"
#include "link/url.h"
#include "setup/wrap.h"

namespace interlude::setup {
namespace {

/// Their providers register only the clients that they have approved.
constexpr std::array<std::string_view, 3> hosts_for_approved_clients = {
    "mcp.clickup.com", "mcp.figma.com", "mcp.vercel.com"};

bool is_usual_path_part(std::string_view part) {
  constexpr std::array<std::string_view, 6> words = {"", "api", "http", "mcp", "sse", "stream"};
  return std::ranges::count(words, part) > 0 ||
         (part.size() <= 3 && part.starts_with('v') && parse_unsigned(part.substr(1)));
}

bool is_usual_host_part(std::string_view part) {
  constexpr size_t longest_word = 14;
  constexpr size_t longest_number = 5;
  const bool is_word = part.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == part.npos;
  return part.size() <= (is_word ? longest_word : longest_number) &&
         part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == part.npos;
}

/// Some services put the key in the path or the host, so only what is plainly none passes.
bool is_free_of_secrets(std::string url) {
  url.erase(0, url.find("://") + 3);
  const size_t path = std::min(url.find('/'), url.size());
  std::string host = url.substr(0, path);
  std::ranges::replace_if(host, [](char letter) { return letter == '-' || letter == ':'; }, '.');
  return std::ranges::all_of(split(host, '.'), is_usual_host_part) &&
         std::ranges::all_of(split(std::string_view(url).substr(path), '/'), is_usual_path_part);
}

Result<> check_address(const HttpAddress& written, const std::vector<std::string>& allow_hosts) {
  const Result<link::Url> url = link::parse_url(written.url);
  if (!url) {
    if (written.url.find_first_of("${") != std::string::npos) return {};
    return invalid("its URL is not http or https, or has a password in it");
  }
  if (config::key_exposed_by_plain_http(written, *url, allow_hosts)) {
    return invalid("it ", config::plain_http_remedy(*url));
  }
  if (std::ranges::count(hosts_for_approved_clients, url->host) > 0 &&
      !find_header(written.headers, "Authorization")) {
    return invalid(safe_text(url->host), " signs in only the clients that it has approved");
  }
  return {};
}

}  // namespace

Result<RemoteEntry> read_remote_entry(json::Text entry, const Agent& agent,
                                      const std::vector<std::string>& allow_hosts) {
  if (!agent.reads_remote_entries) return invalid(agent.name, " does not run it");
  RemoteEntry remote{
      .url_key = json::member(entry, "httpUrl").empty() ? "url" : "httpUrl",
      .bearer_variable = json::string_member(entry, "bearer_token_env_var").value_or("")};
  const std::string type = json::string_member(entry, "type").value_or(agent.http_type);
  remote.prefers_sse = type == "sse" && remote.url_key == "url";
  if (type != agent.http_type && type != "sse" && type != "streamable-http" &&
      type != "streamableHttp") {
    return invalid("its type is ", quoted_name(type));
  }
  for (const auto& [key, value] : config::named_values(entry)) {
    if (key == remote.url_key || key == "type" || key == agent.headers_key ||
        (agent.is(config::tools::codex) && key == "bearer_token_env_var") ||
        std::ranges::count(agent.neutral_keys, key) > 0) {
      continue;
    }
    return invalid("its ", quoted_name(key), " works only while ", agent.name,
                   " connects to the server itself");
  }

  HttpAddress written{.url = json::string_member(entry, remote.url_key).value_or("")};
  for (const auto& [name, value] : config::named_values(json::member(entry, agent.headers_key))) {
    // As a variable, such a name would mean something to the system.
    const bool is_taken = equal_ignoring_case(name, "PATH") || equal_ignoring_case(name, "HOME");
    if (!json::is_string(value) || !is_header_name(name) || is_taken || name.starts_with('-') ||
        name.find_first_of("$%") != name.npos) {
      return invalid("one of its headers cannot be passed in a variable");
    }
    remote.header_names.push_back(name);
    written.headers.emplace_back(name, "${}");
  }
  if (!remote.bearer_variable.empty()) written.headers.emplace_back("Authorization", "${}");
  if (Result<> usable = check_address(written, allow_hosts); !usable) return usable.error();
  remote.may_url_be_shown = written.url.starts_with("http") && is_free_of_secrets(written.url);
  return remote;
}

}  // namespace interlude::setup
