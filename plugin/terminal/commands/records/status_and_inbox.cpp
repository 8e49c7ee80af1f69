#include <algorithm>
#include <map>

#include "question_routing/between_processes/receiver.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/records/time_ago.h"

namespace interlude::terminal {
namespace {

using interaction::Interaction;

/// Who waits for what, with no link, code or message, since a model may be reading.
struct QuestionSummary {
  /// `[{server, kind, state, callers}]`
  json::OwnedText list;
  Rows rows;
};

QuestionSummary summarise(const std::vector<Interaction>& open) {
  Rows rows;
  std::vector<json::OwnedText> views;
  for (const Interaction& question : open) {
    const SafeText server = safe_text(question.question.server);
    views.push_back(json::object_of({{"server", json::quote(server)},
                                     {"kind", json::quote(kind_of(question))},
                                     {"state", json::quote(name_of(question.state))},
                                     {"callers", json::quoted_list_of(question.callers)}}));
    rows.push_back(
        {server, kind_of(question), name_of(question.state), join(question.callers, ", ")});
  }
  return {json::list_of(views), rows};
}

Outcome summary_of(Session& session, const std::vector<Interaction>& open) {
  const auto [list, rows] = summarise(open);
  if (session.flags().json) return {.output = json::object_of({{"questions", list}}).as_line()};
  if (rows.empty()) return {.output = "Nothing waits for you.\n"};
  return {.status = ExitStatus::needs_terminal,
          .output = session.page().table(rows).text(),
          .complaint = "Questions are shown and answered only on a terminal. Run this in one."};
}

/// Is a place for as long as it runs, and the prompter asks what arrives.
class Answering {
 public:
  Answering(Session& session, bool watches)
      : session_(session),
        watches_(watches),
        place_(session.ports(), session.broker().interactions(), session.broker().configuration(),
               {.role = question_routing::Note::Role::inbox, .draws_forms = true},
               [this] { review_soon(); }) {
    if (watches) {
      if (const auto listening = place_.listen(); !listening) {
        session.fail(listening.error());
        return;
      }
      session.console().say("Watching for questions. Ctrl-C stops.", Tone::quiet);
    }
    place_.collect();
    collecting_ = session.ports().clock.after(question_routing::time_to_list, [this] {
      collecting_.reset();
      review();
    });
    review_soon();
  }

 private:
  void review_soon() {
    reviewing_ = session_.ports().clock.after({}, [this] { review(); });
  }

  void review() {
    if (watches_) return;
    const auto live = session_.broker().interactions().live();
    const bool needs_person = std::ranges::any_of(live, [](const Interaction* one) {
      return is_unanswered(one->state) || !one->is_only_listed;
    });
    has_asked_ = has_asked_ || needs_person;
    if (needs_person || (collecting_ && place_.is_collecting())) return;
    session_.finish(session_.success(
        has_asked_ ? "Nothing else waits for you." : "Nothing waits for you.", {}));
  }

  Session& session_;
  bool watches_;
  bool has_asked_ = false;
  question_routing::Receiver place_;
  Handle collecting_;
  Handle reviewing_;
};

using Clients = std::vector<history::RunningClient>;

void describe_client(Page& page, const Clock& clock, const history::RunningClient& client) {
  page.paragraph(concat(client.name, " (", client.kind, ", process ", client.process_id,
                        ", started ", time_ago(clock, client.since), ')'),
                 Tone::strong);
  if (!client.folders.empty()) page.paragraph("in " + join(client.folders, ", "), Tone::quiet, 2);
  std::map<SafeText, std::vector<SafeText>> by_state;
  for (const auto& [name, state] : client.servers) by_state[state].push_back(name);
  for (const auto& [state, names] : by_state) {
    const Tone tone = state == "failed"    ? Tone::danger
                      : state == "running" ? Tone::good
                                           : Tone::quiet;
    page.item(concat("  ", state, ": "), tone, join(names, ", "));
  }
  if (by_state.contains("failed")) {
    page.paragraph("`interlude log SERVER` says why one failed.", Tone::quiet, 2);
  }
  page.line();
}

Outcome status_of(Session& session, const Clients& clients, const QuestionSummary& questions) {
  Page page = session.page();
  std::vector<json::OwnedText> views;
  for (const history::RunningClient& client : clients) {
    describe_client(page, session.ports().clock, client);
    views.push_back(view_of(client));
  }
  if (clients.empty()) page.paragraph("No editor or agent is running Interlude.");
  if (questions.rows.empty()) {
    page.paragraph("Nothing waits for you.");
  } else {
    page.paragraph("These wait for you. `interlude inbox` asks them.", Tone::warning);
  }
  return session.success(
      page.table(questions.rows),
      json::object_of({{"clients", json::list_of(views)}, {"questions", questions.list}}));
}

}  // namespace

Started start(Session& session, const Inbox& command) {
  const bool can_ask = session.terminal().is_attended() && !session.flags().json;
  if (can_ask) return start_work<Answering>(session, command.watches);
  if (command.watches) {
    return Outcome{.status = ExitStatus::needs_terminal,
                   .complaint = "--watch asks on a terminal. Run it in one, without --json."};
  }
  return question_routing::list_questions(
      session.ports(), [&session](const auto& open) { session.finish(summary_of(session, open)); });
}

Started start(Session& session, const Status& /*command*/) {
  auto work = std::make_unique<Handle>();
  *work = history::list_running(session.ports(), [&session, &work = *work](Clients clients) {
    work = question_routing::list_questions(
        session.ports(), [&session, clients = std::move(clients)](const auto& open) {
          session.finish(status_of(session, clients, summarise(open)));
        });
  });
  return Handle::owning(std::move(work));
}

}  // namespace interlude::terminal
