#include "config/resolve/input_store.h"

#include <algorithm>
#include <tuple>

#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

using secrets::SecretFile;

Path inputs_folder(const Host& host) {
  return host.state_folder() / "inputs";
}

SecretFile::Options file_of_input(const Host& host, const InputName& name) {
  const json::OwnedText heading =
      json::object_of({{"file", json::quote(name.file)}, {"input", json::quote(name.id)}});
  return {.path = inputs_folder(host) / concat(hex(sha256(heading)).substr(0, 32), ".json"),
          .heading = heading,
          .member = "answer",
          .subject = concat("answer to the input ", quoted_name(name.id)),
          .remedy = concat("run `interlude secret remove ", shell_word(name.id, "ID"), '`'),
          .is_valid = json::is_string};
}

}  // namespace

// Only the folder is resolved: a link to the file may lead elsewhere after each dotfiles update.
InputName InputStore::name_of(const Path& file, const std::string& id) const {
  return {ports_.files.canonical(file.parent()) / file.name(), id};
}

std::vector<InputStore::Stored> InputStore::list() const {
  std::vector<Stored> all;
  const Path folder = inputs_folder(ports_.host);
  for (const std::string& name : ports_.files.list(folder)) {
    const auto text = ports_.files.read(folder / name);
    if (!name.ends_with(".json") || !text || !*text) continue;
    const auto contents = SecretFile::parse(**text, file_of_input(ports_.host, {}));
    if (!contents) continue;
    const json::Text heading = json::unvalidated(**text);
    all.push_back({{Path(json::string_member(heading, "file").value_or("")),
                    json::string_member(heading, "input").value_or("")},
                   !contents->keyring_item.empty()});
  }
  std::ranges::sort(all, {},
                    [](const Stored& one) { return std::tie(one.name.file, one.name.id); });
  return all;
}

Handle InputStore::load(const InputName& name,
                        const Callback<void(Result<std::optional<std::string>>)>& done) {
  Record& record = record_of(name);
  auto step = std::make_unique<Handle>();
  const auto judge = [this, name, &record, &step = *step, done](std::optional<std::string> answer) {
    const auto refusal = std::exchange(record.refusal, std::nullopt);
    if (!refusal || refusal->first != answer) return done(std::move(answer));
    record.was_refused = true;
    if (refusal->second == Refusal::doubtful) return done(std::nullopt);
    step = save(name, std::nullopt, [done](const Result<>&) { done(std::nullopt); });
  };
  if (record.unsaved) {
    *step = ports_.clock.after({}, [judge, answer = record.unsaved] { judge(answer); });
  } else {
    *step = record.file.load([judge, done](const Result<json::OwnedText>& secret) {
      secret ? judge(json::as_string(*secret)) : done(secret.error());
    });
  }
  return Handle::owning(std::move(step));
}

Handle InputStore::save(const InputName& name, std::optional<std::string> answer,
                        Callback<void(Result<>)> done) {
  Record& record = record_of(name);
  if (answer) record.was_refused = false;
  record.refusal.reset();
  record.saving =
      record.file.save(answer ? json::quote(*answer) : "", [&record](const Result<>& result) {
        if (result) record.unsaved.reset();
        std::exchange(record.saved, {}).notify(result);
      });
  record.unsaved = std::move(answer);
  return record.saved.add(std::move(done));
}

Handle InputStore::watch(const InputName& name, Callback<void()> changed) {
  const SecretFile& file = record_of(name).file;
  return ports_.files.watch(file.path(), [&file, changed = std::move(changed)] {
    if (file.exists()) changed();
  });
}

void InputStore::refuse(const InputName& name, const std::string& answer, Refusal refusal) {
  record_of(name).refusal.emplace(answer, refusal);
}

InputStore::Record& InputStore::record_of(const InputName& name) {
  const SecretFile file(ports_, file_of_input(ports_.host, name));
  return records_.try_emplace(file.path(), Record{file}).first->second;
}

}  // namespace interlude::config
