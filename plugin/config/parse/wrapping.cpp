#include "config/parse/wrapping.h"

#include <algorithm>
#include <array>

#include "core/path.h"
#include "core/text/encoding.h"
#include "core/text/strings.h"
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

bool runs_other_programs(std::string_view program) {
  constexpr std::array<std::string_view, 8> launchers = {"bunx",   "node",    "npx",  "pnpx",
                                                         "python", "python3", "ruby", "uvx"};
  return std::ranges::count(launchers, program) > 0;
}

/// False if there is no such option.
bool take_option(Wrapping& wrapping, std::string_view option, std::string value) {
  if (option == "--name") {
    wrapping.name = std::move(value);
  } else if (option == "--url") {
    wrapping.url = std::move(value);
  } else if (option == "--url-env") {
    wrapping.url_variable = std::move(value);
  } else if (option == "--header") {
    wrapping.headers.push_back(std::move(value));
  } else if (option == "--header-env") {
    wrapping.header_variables.push_back(std::move(value));
  } else if (option == "--bearer-env") {
    wrapping.bearer_variable = std::move(value);
  } else {
    return option == "--answer-within" || option == "--config" || option == "--own-env";
  }
  return true;
}

}  // namespace

Headers Wrapping::written_headers() const {
  return split_each(headers, ':');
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
  if (runs_other_programs(Path(*word).name())) {
    word = std::find_if(word + 1, command.end(),
                        [](const auto& one) { return !one.starts_with('-'); });
  }
  return std::string(Path(word == command.end() ? command.front() : *word).name());
}

Result<> Wrapping::check() const {
  const auto mistake = [](const char* clause) { return Error{Reason::invalid, clause}; };
  if (!is_remote()) {
    if (command.empty() || command.front().empty()) {
      return mistake("Give the server to wrap: a command after --, or --url");
    }
    const bool has_remote_option =
        prefers_sse || !headers.empty() || !header_variables.empty() || !bearer_variable.empty();
    return has_remote_option ? mistake("Headers and --sse go with --url only") : Result<>();
  }
  if (!command.empty() || (!url.empty() && !url_variable.empty())) {
    return mistake("Give only one of --url, --url-env and a command");
  }
  if (!url.empty() && !link::parse_url(url)) {
    return mistake("--url takes an http or https address with no user name or password");
  }
  const auto is_named = [](const auto& header) { return is_header_name(header.first); };
  const auto has_value = [](const std::string& line) { return line.find(':') != line.npos; };
  if (!std::ranges::all_of(headers, has_value) ||
      !std::ranges::all_of(written_headers(), is_named)) {
    return mistake("--header takes 'Name: value'");
  }
  if (!std::ranges::all_of(variables_by_header(), is_named)) {
    return mistake("--header-env takes Name=VARIABLE");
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
