#include "history/journal.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text/encoding.h"

namespace interlude::history {
namespace {

constexpr json::Text record_version = "1";
constexpr std::string_view log_prefix = "log-";
constexpr size_t call_file_bytes = 512 * limits::kibibyte;
constexpr size_t log_file_bytes = 128 * limits::kibibyte;
constexpr size_t most_log_files = 100;

Path history_folder(const Host& host) {
  return host.state_folder() / "history";
}

/// Servers come and go, so the logs that were written longest ago make room for a new one.
void remove_oldest_logs(Files& files, const Path& folder) {
  std::vector<std::pair<decltype(FileStatus::modified), Path>> logs;
  for (const std::string& name : files.list(folder)) {
    const auto status = name.starts_with(log_prefix) ? files.status(folder / name) : std::nullopt;
    if (status) logs.emplace_back(status->modified, folder / name);
  }
  std::ranges::sort(logs);
  for (size_t at = 0; at + most_log_files < logs.size(); ++at) (void)files.remove(logs[at].second);
}

}  // namespace

Journal Journal::of_calls(Ports ports) {
  return {ports, "calls", call_file_bytes};
}

Journal Journal::of_server(Ports ports, const std::string& name) {
  return {ports, concat(log_prefix, hex(sha256(name)).substr(0, 16)), log_file_bytes};
}

Result<> Journal::clear_all(Ports ports) {
  const Path folder = history_folder(ports.host);
  for (const std::string& name : ports.files.list(folder)) {
    if (Result<> removed = ports.files.remove(folder / name); !removed) return removed;
  }
  return {};
}

Result<> Journal::add(const std::vector<json::OwnedText>& records) const {
  // Each line starts with its break, so one that a full disk has cut short spoils no other.
  std::string lines;
  for (const json::OwnedText& record : records) {
    lines += concat("\n{\"version\":", record_version, ',', record.str().substr(1));
  }
  if (lines.size() > file_bytes_) lines.erase(0, lines.find('\n', lines.size() - file_bytes_));

  Files& files = ports_.files;
  const std::vector<uint64_t> numbers = file_numbers();
  const uint64_t last = numbers.empty() ? 0 : numbers.back();
  const std::optional<FileStatus> status = files.status(path_of(last));
  if (status && status->size + lines.size() <= file_bytes_) {
    return files.append(path_of(last), lines);
  }

  const Path folder = history_folder(ports_.host);
  if (Result<> made = files.make_private_folder(folder); !made) return made;
  for (const uint64_t number : numbers) {
    if (number < last) (void)files.remove(path_of(number));
  }
  Result<> added = files.append(path_of(last + 1), lines);
  remove_oldest_logs(files, folder);
  return added;
}

Result<std::vector<json::OwnedText>> Journal::read() const {
  std::vector<json::OwnedText> records;
  for (const uint64_t number : file_numbers()) {
    const auto text = ports_.files.read(path_of(number));
    if (!text) return text.error();
    if (!*text) continue;
    for (const std::string_view line : split(**text, '\n')) {
      const Result<json::Text> record = json::validate(line);
      if (record && json::member(*record, "version") == record_version) {
        records.emplace_back(*record);
      }
    }
  }
  return records;
}

std::vector<uint64_t> Journal::file_numbers() const {
  std::vector<uint64_t> numbers;
  for (const std::string& file : ports_.files.list(history_folder(ports_.host))) {
    const std::vector<std::string_view> parts = split(file, '.');
    if (parts.size() != 3 || parts[0] != name_) continue;
    if (const auto number = parse_unsigned(parts[1])) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

Path Journal::path_of(uint64_t number) const {
  return history_folder(ports_.host) / concat(name_, '.', number, ".jsonl");
}

}  // namespace interlude::history
