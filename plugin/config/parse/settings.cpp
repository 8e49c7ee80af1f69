#include "config/parse/settings.h"

#include <chrono>

#include "config/format/document.h"
#include "config/resolve/variables.h"
#include "core/errors.h"
#include "core/text/text.h"
#include "link/address.h"
#include "link/host_name.h"

namespace interlude::config {
namespace {

Result<Duration> read_seconds(json::Text value) {
  constexpr double year = 365 * 24 * 60 * 60;
  const double seconds = json::as_number(value).value_or(0);
  if (seconds <= 0 || seconds > year)
    return invalid("must be a number of seconds, above 0 and up to a year");
  return std::max(Duration(1),
                  std::chrono::round<Duration>(std::chrono::duration<double>(seconds)));
}

Result<std::vector<std::string>> read_hosts(json::Text value) {
  const Error error = invalid(
      R"(must be a list of host names with no scheme, port or wildcard, such as ["nas.lan"])");
  if (!json::is_array(value)) return error;
  std::vector<std::string> hosts;
  for (const json::Text element : json::elements(value)) {
    const std::string host = ascii_lower(trim(json::as_string(element).value_or("")));
    const bool is_host = link::parse_host(host) || link::canonical_ipv6(host);
    if (!is_host || host.find('*') != host.npos) return error;
    hosts.push_back(host);
  }
  return hosts;
}

Result<bool> read_switch(json::Text value) {
  if (value != "true" && value != "false") return invalid("must be true or false");
  return value == "true";
}

template <typename T>
Result<> assign(T& setting, Result<T> value) {
  if (!value) return invalid(value.error().message, ", so the default is used");
  setting = std::move(*value);
  return {};
}

Result<> read_setting(const std::string& name, json::Text value, const Host& host, Settings& into) {
  if (name == "requestSeconds") return assign(into.request_time, read_seconds(value));
  if (name == "waitSeconds") return assign(into.wait_time, read_seconds(value));
  if (name == "idleSeconds") return assign(into.idle_time, read_seconds(value));
  if (name == "openWith") return assign(into.opener, read_opener(value, host));
  if (name == "allowHosts") return assign(into.allow_hosts, read_hosts(value));
  if (name == "retryOnFocus") return assign(into.retry_on_focus, read_switch(value));
  if (name == "history") return assign(into.keeps_history, read_switch(value));

  const std::vector<std::string> known = {"requestSeconds", "waitSeconds", "idleSeconds",
                                          "openWith",       "allowHosts",  "retryOnFocus",
                                          "history"};
  const std::optional<std::string> meant = near_miss(name, known);
  return invalid(meant ? concat("is not a setting; write ", quoted_name(*meant))
                       : concat("is none of the settings ", safe_text(join(known, ", "))));
}

}  // namespace

Settings read_settings(json::Text object, const Host& host, std::vector<Flaw>& flaws) {
  Settings settings;
  if (!object.empty() && !json::is_object(object)) {
    flaws.push_back({object, R"("interlude" must be an object of settings)"});
  }
  for (const auto& [name, value] : named_values(object)) {
    if (const Result<> read = read_setting(name, value, host, settings); !read) {
      flaws.push_back({value, concat(quoted_name(name), ' ', read.error().message)});
    }
  }
  return settings;
}

Result<interaction::Opener> read_opener(json::Text value, const Host& host) {
  using Kind = interaction::Opener::Kind;
  const std::optional<std::string> word = json::as_string(value);
  if (word == "auto") return interaction::Opener{Kind::automatic};
  if (word == "system") return interaction::Opener{Kind::system};
  if (word == "editor") return interaction::Opener{Kind::editor};

  const Error error =
      invalid(R"(must be "auto", "system", "editor" or a command such as ["firefox"])");
  interaction::Opener opener{Kind::command};
  for (const json::Text element : json::elements(value)) {
    if (!json::is_string(element)) return error;
    Result<std::string> expanded = Variables{host}.expand_path(*json::as_string(element));
    if (!expanded) return expanded.error();
    opener.command.push_back(std::move(*expanded));
  }
  if (opener.command.empty() || opener.command.front().empty()) return error;
  return opener;
}

}  // namespace interlude::config
