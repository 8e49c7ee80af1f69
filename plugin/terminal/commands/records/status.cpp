#include <map>

#include "history/presence.h"
#include "questions/asker_connection.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/records/question_summary.h"
#include "terminal/commands/records/time_ago.h"

namespace interlude::terminal {
namespace {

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
  if (session.flags().json) {
    std::vector<json::OwnedText> views;
    for (const history::RunningClient& client : clients) views.push_back(view_of(client));
    return {.output =
                json::object_of({{"clients", json::list_of(views)}, {"questions", questions.list}})
                    .as_line()};
  }
  Page page = session.page();
  if (clients.empty()) page.paragraph("No editor or agent is running Interlude.");
  for (const auto& client : clients) describe_client(page, session.ports().clock, client);
  if (questions.rows.empty()) return {.output = page.paragraph("Nothing waits for you.").text()};
  page.paragraph("These wait for you. `interlude inbox` asks them.", Tone::warning);
  return {.output = page.table(questions.rows).text()};
}

}  // namespace

Handle start(Session& session, const Status& /*command*/) {
  auto work = std::make_unique<Handle>();
  *work = history::list_running(session.ports(), [&session, &work = *work](Clients clients) {
    work = questions::list_questions(
        session.ports(), [&session, clients = std::move(clients)](const auto& open) {
          session.finish(status_of(session, clients, QuestionSummary(open)));
        });
  });
  return Handle::owning(std::move(work));
}

}  // namespace interlude::terminal
