#include "setup/stable_program_path.h"

#include <algorithm>

#include "core/text/strings.h"
#include "core/version.h"

namespace interlude::setup {
namespace {

std::string program_name(const Host& host) {
  return "interlude" + host.conventions().program_endings.front();
}

Path program_copy(const Host& host) {
  return host.state_folder() / "bin" / program_name(host);
}

/// As in "interlude-0.2.0", "Cellar/interlude/0.2.0" or a store that names its folders by digests.
bool changes_with_upgrades(const Path& path, const Path& home) {
  const std::string_view text =
      std::string_view(path).substr(path.is_within(home) ? home.size() : 0);
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == '.' && is_digit(text[at - 1]) && is_digit(text[at + 1])) return true;
  }
  return path.contains("/nix/store/") || path.contains("/gnu/store/");
}

std::vector<uint64_t> version_numbers(std::string_view version) {
  std::vector<uint64_t> numbers;
  for (const std::string_view part : split(trim(version), '.')) {
    numbers.push_back(parse_unsigned(part).value_or(0));
  }
  return numbers;
}

}  // namespace

Path stable_program_path(Ports ports) {
  const Host& host = ports.host;
  const Path own = ports.files.canonical(host.executable());
  std::vector<Path> candidates;
  const std::string folders = host.variable("PATH").value_or("");
  for (const std::string_view folder : split(folders, host.conventions().list_separator)) {
    candidates.push_back(Path(folder) / program_name(host));
  }
  candidates.push_back(own.parent() / program_name(host));

  const auto lasting = std::ranges::find_if(candidates, [&](const Path& path) {
    return path.is_absolute() && !changes_with_upgrades(path, host.home()) &&
           ports.files.canonical(path) == own;
  });
  return lasting == candidates.end() ? program_copy(host) : *lasting;
}

Result<> provide_program(Ports ports, const Path& program) {
  if (program != program_copy(ports.host)) return {};
  const Path note = program.parent() / "version";
  const auto noted = ports.files.read(note);
  if (ports.files.status(program) && noted && *noted &&
      version_numbers(**noted) >= version_numbers(version())) {
    return {};
  }
  if (Result<> copied = ports.files.copy_program(ports.host.executable(), program); !copied)
    return copied;
  return ports.files.write(note, concat(version(), '\n'));
}

void refresh_program_copy(Ports ports) {
  const Path copy = program_copy(ports.host);
  if (!ports.files.status(copy)) return;
  if (const Result<> provided = provide_program(ports, copy); !provided) {
    ports.host.log("Agents go on with an older Interlude: " + provided.error().message);
  }
}

}  // namespace interlude::setup
