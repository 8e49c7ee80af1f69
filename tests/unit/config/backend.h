#pragma once

#include <memory>
#include <optional>
#include <string>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "config/configuration.h"
#include "core/path.h"
#include "support/fake_person.h"
#include "support/fake_ports.h"

namespace interlude::config {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

inline constexpr const char* user_path = "/home/user/.config/interlude/mcp.json";
inline constexpr const char* workspace_path = "/work/app/.mcp.json";

/// A file with one server, named "mail".
inline std::string mail_file(std::string_view entry, std::string_view rest = "") {
  return concat(R"({"servers": {"mail": )", entry, '}', rest.empty() ? "" : ", ", rest, '}');
}

/// One call of `prepare`.
struct Attempt {
  std::optional<Result<ServerAddress>> result;
  Handle handle;

  bool succeeded() const { return result && *result; }
  Error error() const { return result && !*result ? result->error() : Error{Reason::invalid, ""}; }
  Command command() const { return address<Command>(); }
  HttpAddress http() const { return address<HttpAddress>(); }

 private:
  template <typename Address>
  Address address() const {
    EXPECT_TRUE(succeeded()) << error().message;
    return succeeded() ? std::get<Address>(**result) : Address();
  }
};

/// A process with a Configuration, in the workspace /work/app. It reads its files on first use.
struct Backend : testing::FakePorts {
  using FakePorts::FakePorts;

  Configuration& configuration() {
    if (!opened) {
      opened =
          std::make_unique<Configuration>(ports(), interactions, sources, [this] { ++changes; });
    }
    return *opened;
  }

  /// Saves a file, and gives the change time to be noticed.
  void save(const std::string& path, std::string_view content) {
    files.put(path, content);
    clock.advance(std::chrono::milliseconds(100));
  }

  std::unique_ptr<Attempt> prepare(std::string_view name = "mail", const SafeText& caller = "") {
    auto attempt = std::make_unique<Attempt>();
    const Result<const Entry*> entry = configuration().find(name);
    if (!entry) {
      attempt->result = entry.error();
      return attempt;
    }
    attempt->handle =
        configuration().prepare(**entry, caller, [&result = attempt->result](auto got) {
          EXPECT_FALSE(result) << "it ended twice";
          result = std::move(got);
        });
    EXPECT_FALSE(attempt->result) << "it ended within the call";
    clock.settle();
    return attempt;
  }

  /// Prepares this entry, from the user's file.
  std::unique_ptr<Attempt> prepare_entry(std::string_view entry, std::string_view rest = "") {
    save(user_path, mail_file(entry, rest));
    return prepare();
  }

  Result<> add_server(const std::string& name, std::string_view target) {
    return outcome_of(
        [&](const auto& done) { return configuration().add_server(name, target, done); });
  }

  Result<> import_servers(const std::string& file, const std::vector<std::string>& names) {
    return outcome_of(
        [&](const auto& done) { return configuration().import_servers(Path(file), names, done); });
  }

  Result<> outcome_of(const Callback<Handle(Callback<void(Result<>)>)>& start) {
    Result<> outcome = Error{Reason::invalid, "It has not ended."};
    const Handle work = start([&](Result<> result) { outcome = std::move(result); });
    clock.settle();
    return outcome;
  }

  const interaction::Interaction& question() {
    EXPECT_EQ(prompter.asking().size(), 1U);
    return prompter.latest.at(prompter.asking().at(0));
  }

  void answer(interaction::Choice choice, const interaction::FormValues& values = {}) {
    EXPECT_TRUE(interactions.answer(question().id, choice, values));
    clock.settle();
  }

  std::vector<std::string> names() {
    std::vector<std::string> found;
    for (const Entry& entry : configuration().entries()) found.push_back(entry.name);
    return found;
  }

  /// Of all files, one a line.
  std::string problems() {
    std::vector<std::string> all;
    for (const FileReport& file : configuration().files()) {
      all.insert(all.end(), file.problems.begin(), file.problems.end());
    }
    return join(all, "\n");
  }

  testing::FakePrompter prompter{clock};
  testing::FakeBrowser browser{clock};
  interaction::Interactions interactions{clock, prompter, browser};
  Sources sources{.folders = {"/work/app"}};
  int changes = 0;
  std::unique_ptr<Configuration> opened;
};

}  // namespace interlude::config
