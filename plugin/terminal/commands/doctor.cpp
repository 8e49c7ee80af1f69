#include <algorithm>
#include <map>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "oauth/account.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/doctor_report.h"

namespace interlude::terminal {
namespace {

constexpr std::chrono::seconds examination_time{15};

SafeText advice_for(const interaction::Question& question) {
  const auto* const link = std::get_if<interaction::LinkSubject>(&question.subject);
  const SafeText server = shell_word(question.server);
  if (link != nullptr && link->is_done_by_login()) {
    return concat("You are not signed in. Run `interlude login ", server, "`.");
  }
  return concat("It has a question for you before it starts. Run `interlude list ", server,
                "` to answer it.");
}

/// Runs every check at once. It asks the person nothing, so it can open and trust nothing.
class Examination {
 public:
  explicit Examination(Session& session)
      : session_(session), broker_(session.broker()), configuration_(broker_.configuration()) {
    session.prompter().screen_questions([this](const interaction::Question& question) -> Result<> {
      return Error{Reason::unavailable, advice_[question.server] = advice_for(question)};
    });
    session.note_activity("Checking the servers and the keyring…");

    for (const config::FileReport& file : configuration_.files()) check_file(file);
    for (const config::Entry& entry : configuration_.entries()) check_server(entry);
    if (configuration_.entries().empty()) {
      add(Check::Section::server, "none", Check::Status::warn,
          concat("Add a server to ", safe_text(configuration_.user_file()),
                 ", or try `interlude demo`."));
    }
    check_openers();
    check_keyring();
    check_http();
    running_.push_back(session.ports().clock.after(examination_time, [this] { report(); }));
  }

 private:
  void check_file(const config::FileReport& file) {
    const SafeText name = safe_text(file.path);
    for (const SafeText& problem : file.problems) {
      add(Check::Section::config, name, Check::Status::fail, problem);
    }
    if (!file.problems.empty()) return;

    const auto servers =
        std::ranges::count(configuration_.entries(), file.path, &config::Entry::file);
    add(Check::Section::config, name, Check::Status::ok,
        file.exists ? concat(servers, servers == 1 ? " server" : " servers") : "not present");
  }

  void check_server(const config::Entry& entry) {
    const SafeText name = safe_text(entry.name);
    const auto conclude = [&](Check::Status status, SafeText message) {
      add(Check::Section::server, name, status, std::move(message));
    };
    if (entry.disabled) return conclude(Check::Status::ok, "disabled");
    if (entry.problem) return conclude(Check::Status::fail, entry.problem->message);
    if (!configuration_.is_trusted(entry)) {
      return conclude(Check::Status::warn,
                      concat("It comes from this workspace and is not trusted, so it was not "
                             "started. Run `interlude trust ",
                             shell_word(entry.name), "` to review it."));
    }

    const size_t index = add_pending(Check::Section::server, name,
                                     concat("A first start may be slow; `interlude list ",
                                            shell_word(entry.name), "` waits longer."));
    running_.push_back(broker_.connect(
        entry.name, "", [this, index, server = entry.name](const Result<mcp::ServerInfo>& info) {
          if (info)
            return settle(index, Check::Status::ok, "speaks MCP " + safe_text(info->revision));
          const auto advice = advice_.find(server);
          if (advice != advice_.end()) return settle(index, Check::Status::warn, advice->second);
          settle(index, Check::Status::fail, info.error().message + log_hint(server));
        }));
  }

  SafeText log_hint(const std::string& server) const {
    const bool holds_only_the_failure = broker_.log_of(server).size() <= 1;
    if (holds_only_the_failure) return {};
    return concat(" `interlude list ", shell_word(server), "` shows the log.");
  }

  void check_openers() {
    check_opener("opener", configuration_.settings().opener);
    for (const config::Entry& entry : configuration_.entries()) {
      // A workspace's entry does nothing, not even a look-up, until it is trusted.
      if (!entry.opener || entry.disabled || !configuration_.is_trusted(entry)) continue;
      check_opener(concat("opener of ", safe_text(entry.name)), *entry.opener);
    }
  }

  void check_opener(SafeText name, const interaction::Opener& opener) {
    // Without one the person can still open links by hand, so only a named command fails.
    const bool is_named = opener.kind == interaction::Opener::Kind::command;
    add_described(std::move(name), session_.browser().describe(opener),
                  is_named ? Check::Status::fail : Check::Status::warn);
  }

  void check_keyring() {
    const size_t index =
        add_pending(Check::Section::system, "keyring", "Unlock it, and try again.");
    running_.push_back(
        oauth::describe_store(session_.ports(), [this, index](const Result<SafeText>& store) {
          if (store) return settle(index, Check::Status::ok, *store);
          settle(index, Check::Status::fail, store.error().message);
        }));
  }

  void check_http() {
    const bool needed = std::ranges::any_of(configuration_.entries(), [](const auto& entry) {
      return entry.is_remote && !entry.disabled;
    });
    add_described("libcurl", session_.ports().http.describe(),
                  needed ? Check::Status::fail : Check::Status::warn);
  }

  void add(Check::Section section, SafeText name, Check::Status status, SafeText message) {
    checks_.push_back({section, std::move(name), status, std::move(message)});
  }

  void add_described(SafeText name, const Result<SafeText>& found, Check::Status otherwise) {
    add(Check::Section::system, std::move(name), found ? Check::Status::ok : otherwise,
        found ? safe_text(*found) : found.error().message);
  }

  /// It stands as a timeout until it is settled.
  size_t add_pending(Check::Section section, SafeText name, const SafeText& remedy) {
    add(section, std::move(name), Check::Status::fail,
        concat("It did not answer within ", examination_time.count(), " seconds. ", remedy));
    ++pending_;
    return checks_.size() - 1;
  }

  void settle(size_t index, Check::Status status, SafeText message) {
    checks_[index].status = status;
    checks_[index].message = std::move(message);
    if (--pending_ == 0) report();
  }

  void report() { session_.finish(doctor_report(checks_, session_.page(), session_.flags().json)); }

  Session& session_;
  broker::Broker& broker_;
  const config::Configuration& configuration_;
  std::vector<Check> checks_;
  size_t pending_ = 0;
  /// For each server that wanted to ask the person something: what they can do about it.
  std::map<std::string, SafeText> advice_;
  std::vector<Handle> running_;
};

}  // namespace

Handle start(Session& session, const Doctor& /*command*/) {
  return Handle::owning(std::make_unique<Examination>(session));
}

}  // namespace interlude::terminal
