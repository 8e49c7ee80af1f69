#include <algorithm>

#include "history/journal.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/records/time_ago.h"

namespace interlude::terminal {
namespace {

SafeText if_switched_off(Session& session) {
  if (session.broker().configuration().settings().keeps_history) return "";
  return R"( The setting "history" is false, so nothing new is kept.)";
}

SafeText duration_text(Duration duration) {
  if (duration < std::chrono::seconds(10)) return concat(duration.count(), " ms");
  return concat(std::chrono::round<std::chrono::seconds>(duration).count(), " s");
}

/// A terminal gets a screenful, and a pipe gets all, each with its exact time.
Page events_page(Session& session, const std::vector<history::Event>& events) {
  constexpr size_t screenful = 40;
  const bool is_for_person = session.terminal().columns(Terminal::Channel::output).has_value();
  const size_t skipped = is_for_person ? events.size() - std::min(events.size(), screenful) : 0;
  Rows rows;
  for (const history::Event& event : std::span(events).subspan(skipped)) {
    rows.push_back({is_for_person ? time_ago(session.ports().clock, event.time)
                                  : history::iso_time(event.time),
                    event.caller, event.server, event.tool.empty() ? event.method : event.tool,
                    concat(event.outcome, ", ", duration_text(event.duration),
                           event.domain.empty() ? "" : ", link to ", event.domain)});
  }
  Page page = session.page();
  if (skipped > 0) {
    page.paragraph(concat("`interlude history | less` has ", skipped, " earlier calls."),
                   Tone::quiet);
  }
  if (events.empty()) page.paragraph("No call is on record." + if_switched_off(session));
  return page.table(rows);
}

}  // namespace

Started start(Session& session, const History& command) {
  if (command.clears) {
    const Result<> cleared = history::Journal::clear_all(session.ports());
    if (!cleared) return cleared.error();
    return session.success("The history and the servers' logs are deleted.", R"({"events":[]})");
  }
  Result<std::vector<history::Event>> events = session.broker().history();
  if (!events) return events.error();
  if (command.server) {
    std::erase_if(*events, [server = safe_text(*command.server)](const history::Event& event) {
      return event.server != server;
    });
  }
  std::vector<json::OwnedText> views;
  for (const history::Event& event : *events) views.push_back(view_of(event));
  return session.success(events_page(session, *events),
                         json::object_of({{"events", json::list_of(views)}}));
}

Started start(Session& session, const Log& command) {
  // A model can run commands, and a server may print anything.
  if (!session.terminal().columns(Terminal::Channel::output) || session.flags().json) {
    return Outcome{.status = ExitStatus::needs_terminal,
                   .complaint =
                       "A server's log is shown only on a terminal. Run this in one, "
                       "with no pipe and without --json."};
  }
  const auto records = history::Journal::of_server(session.ports(), command.server).read();
  if (!records) return records.error();
  Page page = session.page();
  for (const json::OwnedText& record : *records) {
    const history::LogLine line = history::read_log_line(record);
    page.line(concat(page.paint(history::iso_time(line.time), Tone::quiet), "  ", line.text));
  }
  if (records->empty()) {
    std::vector<std::string> names;
    for (const auto& entry : session.broker().configuration().entries())
      names.push_back(entry.name);
    const auto meant = std::ranges::count(names, command.server) == 0
                           ? near_miss(command.server, names)
                           : std::nullopt;
    page.paragraph(concat("There is no log of ", quoted_name(command.server), '.',
                          meant ? concat(" Did you mean ", quoted_name(*meant), '?') : "",
                          if_switched_off(session)));
  }
  return Outcome{.output = page.text()};
}

}  // namespace interlude::terminal
