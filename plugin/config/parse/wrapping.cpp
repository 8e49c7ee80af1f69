#include "config/parse/wrapping.h"

#include <algorithm>

#include "core/errors.h"
#include "core/path.h"
#include "core/text/encoding.h"
#include "link/url.h"

namespace interlude::config {
namespace {

Headers split_each(const std::vector<std::string>& pairs, char separator) {
  Headers parts;
  for (const std::string_view pair : pairs) {
    const size_t at = pair.find(separator);
    parts.emplace_back(pair.substr(0, at), at == pair.npos ? pair : trim(pair.substr(at + 1)));
  }
  return parts;
}

constexpr std::string_view launchers[] = {"bunx",   "node",    "npx",  "pnpx",
                                          "python", "python3", "ruby", "uvx"};

/// False if there is no such option.
bool take_option(Wrapping& wrapping, std::string_view option, std::string value) {
  std::string* target = nullptr;
  if (option == "--name") target = &wrapping.name;
  if (option == "--url") target = &wrapping.url;
  if (option == "--url-env") target = &wrapping.url_variable;
  if (option == "--header") target = &wrapping.headers.emplace_back();
  if (option == "--header-env") target = &wrapping.header_variables.emplace_back();
  if (option == "--bearer-env") target = &wrapping.bearer_variable;
  if (target) *target = std::move(value);
  return target || option == "--answer-within" || option == "--config" || option == "--own-env";
}

}  // namespace

HttpAddress Wrapping::address(const Callback<std::string(const std::string&)>& value_of) const {
  HttpAddress http{url.empty() ? value_of(url_variable) : url, prefers_sse,
                   split_each(headers, ':')};
  for (const auto& [header, variable] : variables_by_header()) {
    http.headers.emplace_back(header, value_of(variable));
  }
  if (!bearer_variable.empty()) {
    http.headers.emplace_back("Authorization", "Bearer " + value_of(bearer_variable));
  }
  return http;
}

Headers Wrapping::variables_by_header() const {
  return split_each(header_variables, '=');
}

std::string Wrapping::name_or_default() const {
  if (!name.empty()) return name;
  if (command.empty()) {
    const Result<link::Url> parsed = link::parse_url(url);
    return parsed ? parsed->host : url_variable;
  }
  auto word = command.begin();
  if (std::ranges::count(launchers, Path(*word).name()) > 0) {
    word = std::find_if(word + 1, command.end(),
                        [](const auto& one) { return !one.starts_with('-'); });
  }
  return std::string(Path(word == command.end() ? command.front() : *word).name());
}

Result<> Wrapping::check() const {
  if (!is_remote()) {
    if (command.empty() || command.front().empty()) {
      return invalid("Give the server to wrap: a command after --, or --url");
    }
    const bool has_remote_option =
        prefers_sse || !headers.empty() || !header_variables.empty() || !bearer_variable.empty();
    return has_remote_option ? invalid("Headers and --sse go with --url only") : Result<>();
  }
  if (!command.empty() || (!url.empty() && !url_variable.empty())) {
    return invalid("Give only one of --url, --url-env and a command");
  }
  if (!url.empty() && !link::parse_url(url)) {
    return invalid("--url takes an http or https address with no user name or password");
  }
  for (const std::string& header : headers) {
    const size_t colon = header.find(':');
    if (colon == header.npos || !is_header_name(header.substr(0, colon))) {
      return invalid("--header takes 'Name: value'");
    }
  }
  for (const auto& [header, variable] : variables_by_header()) {
    if (!is_header_name(header)) return invalid("--header-env takes Name=VARIABLE");
  }
  return {};
}

std::optional<Wrapping> read_wrapping(std::span<const std::string> words) {
  if (words.size() < 2 || words[1] != "mcp") return std::nullopt;
  const std::string_view program =
      std::string_view(words[0]).substr(words[0].find_last_of("/\\") + 1);
  if (program != "interlude" && program != "interlude.exe") return std::nullopt;

  Wrapping wrapping;
  for (size_t at = 2; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "--") {
      const auto command = words.subspan(at + 1);
      wrapping.command.assign(command.begin(), command.end());
      break;
    }
    if (word == "--sse") {
      wrapping.prefers_sse = true;
      continue;
    }
    const size_t sign = word.find('=');
    if (sign == word.npos && ++at == words.size()) return std::nullopt;
    std::string value = sign == word.npos ? words[at] : word.substr(sign + 1);
    if (!take_option(wrapping, word.substr(0, sign), std::move(value))) return std::nullopt;
  }
  if (wrapping.is_remote() == !wrapping.command.empty()) return std::nullopt;
  return wrapping;
}

}  // namespace interlude::config
