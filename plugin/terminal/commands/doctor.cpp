#include <algorithm>
#include <map>

#include "core/json/json.h"
#include "core/version.h"
#include "oauth/account.h"
#include "terminal/commands/commands.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

constexpr std::chrono::seconds time_for_checks{15};

struct Section {
  const char* name;
  const char* heading;
};
constexpr Section config_files{"config", "Config files"};
constexpr Section each_server{"server", "Servers"};
constexpr Section this_machine{"system", "This machine"};

struct Verdict {
  const char* name;
  Tone tone;
};
constexpr Verdict passed{"ok", Tone::good};
constexpr Verdict warned{"warn", Tone::warning};
constexpr Verdict failed{"fail", Tone::danger};

struct Check {
  Section section;
  SafeText name;
  Verdict verdict;
  /// Unless all is well: the cause, then the remedy.
  SafeText message;
};

/// Fails if any check did. The checks come section by section.
Outcome doctor_report(const Session& session, const std::vector<Check>& checks) {
  constexpr size_t label_width = 8;
  Page page = session.page();
  page.line(concat("interlude ", safe_text(version())));
  json::Array views;
  std::map<std::string_view, size_t> counts;
  for (std::string_view heading; const auto& [section, name, verdict, message] : checks) {
    if (std::exchange(heading, section.heading) != section.heading) {
      page.line().paragraph(section.heading, Tone::strong);
    }
    // A syntax error starts with its file.
    const bool is_named = message.starts_with(concat(name, ':').str());
    page.item(padded(concat("  ", verdict.name), label_width), verdict.tone,
              is_named ? message : concat(name, ": ", message));
    views.emplace_back(json::Object{
        {"section", section.name}, {"name", name}, {"status", verdict.name}, {"message", message}});
    ++counts[verdict.name];
  }
  page.line().paragraph(concat(counts[passed.name], " ok, ", counts[warned.name],
                               " with a warning, ", counts[failed.name], " failed"));
  const bool is_ok = counts[failed.name] == 0;
  Outcome outcome = session.success(
      page,
      json::serialize(json::Object{{"version", version()}, {"ok", is_ok}, {"checks", views}}));
  if (!is_ok) outcome.status = ExitStatus::failed;
  return outcome;
}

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
class Diagnosis {
 public:
  explicit Diagnosis(Session& session)
      : session_(session), broker_(session.broker()), configuration_(broker_.configuration()) {
    session.prompter().filter_questions([this](const interaction::Question& question) -> Result<> {
      return Error{Reason::unavailable, advice_[question.server] = advice_for(question)};
    });
    session.note_activity("Checking the servers and the keyring…");

    for (const config::FileReport& file : configuration_.files()) check_file(file);
    for (const config::Entry& entry : configuration_.entries()) check_server(entry);
    if (configuration_.entries().empty()) {
      checks_.push_back({each_server, "none", warned,
                         concat("Add a server to ", safe_text(configuration_.user_file()),
                                ", or try `interlude demo`.")});
    }
    check_openers();
    check_keyring();
    check_http();
    running_.push_back(session.ports().clock.after(time_for_checks, [this] { report(); }));
  }

 private:
  void check_file(const config::FileReport& file) {
    const SafeText name = safe_text(file.path);
    for (const SafeText& problem : file.problems) {
      checks_.push_back({config_files, name, failed, problem});
    }
    if (!file.problems.empty()) return;

    const auto count =
        std::ranges::count(configuration_.entries(), file.path, &config::Entry::file);
    checks_.push_back(
        {config_files, name, passed,
         file.exists ? concat(count, count == 1 ? " server" : " servers") : "not present"});
  }

  void check_server(const config::Entry& entry) {
    const SafeText name = safe_text(entry.name);
    const auto conclude = [&](Verdict verdict, SafeText message) {
      checks_.push_back({each_server, name, verdict, std::move(message)});
    };
    if (entry.disabled) return conclude(passed, "disabled");
    if (entry.problem) return conclude(failed, entry.problem->message);
    if (!configuration_.is_trusted(entry)) {
      return conclude(warned,
                      concat("It comes from this workspace and is not trusted, so it was not "
                             "started. Run `interlude trust ",
                             shell_word(entry.name), "` to review it."));
    }

    const size_t index = add_pending(each_server, name,
                                     concat("A first start may be slow; `interlude list ",
                                            shell_word(entry.name), "` waits longer."));
    running_.push_back(broker_.connect(
        entry.name, "", [this, index, server = entry.name](const Result<mcp::ServerInfo>& info) {
          if (info) return settle(index, passed, "speaks MCP " + safe_text(info->revision));
          const auto advice = advice_.find(server);
          if (advice != advice_.end()) return settle(index, warned, advice->second);
          const SafeText cause =
              session_.fit_for(Terminal::Channel::output, server, info.error().message);
          settle(index, failed, cause + log_hint(server));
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
    add_described(std::move(name), session_.browser().describe(opener), is_named ? failed : warned);
  }

  void check_keyring() {
    const size_t index = add_pending(this_machine, "keyring", "Unlock it, and try again.");
    running_.push_back(
        oauth::describe_store(session_.ports(), [this, index](const Result<SafeText>& store) {
          if (store) return settle(index, passed, *store);
          settle(index, failed, store.error().message);
        }));
  }

  void check_http() {
    const bool needed = std::ranges::any_of(configuration_.entries(), [](const auto& entry) {
      return entry.is_remote && !entry.disabled;
    });
    add_described("libcurl", session_.ports().http.describe(), needed ? failed : warned);
  }

  void add_described(SafeText name, const Result<SafeText>& found, Verdict otherwise) {
    checks_.push_back({this_machine, std::move(name), found ? passed : otherwise,
                       found ? safe_text(*found) : found.error().message});
  }

  /// It stands as a timeout until it is settled.
  size_t add_pending(Section section, SafeText name, const SafeText& remedy) {
    checks_.push_back(
        {section, std::move(name), failed,
         concat("It did not answer within ", time_for_checks.count(), " seconds. ", remedy)});
    ++pending_;
    return checks_.size() - 1;
  }

  void settle(size_t index, Verdict verdict, SafeText message) {
    checks_[index].verdict = verdict;
    checks_[index].message = std::move(message);
    if (--pending_ == 0) report();
  }

  void report() { session_.finish(doctor_report(session_, checks_)); }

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

Started start(Session& session, const Doctor& /*command*/) {
  return start_work<Diagnosis>(session);
}

}  // namespace interlude::terminal
