#include "history/event.h"

#include "core/text/text.h"

namespace interlude::history {

SafeText iso_time(WallTime time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  const auto two = [](int64_t number) { return concat(number < 10 ? "0" : "", number); };
  return concat(static_cast<int>(date.year()), '-', two(static_cast<unsigned>(date.month())), '-',
                two(static_cast<unsigned>(date.day())), 'T', two(clock.hours().count()), ':',
                two(clock.minutes().count()), ':', two(clock.seconds().count()), 'Z');
}

WallTime time_member(json::Text record, std::string_view name) {
  using namespace std::chrono;
  const std::string text = json::string_member(record, name).value_or("");
  if (text.size() != std::string_view("2026-01-31T09:30:00Z").size()) return {};
  const auto number = [&text](size_t at, size_t digits = 2) {
    return static_cast<int>(parse_unsigned(text.substr(at, digits)).value_or(0));
  };
  const year_month_day date = year(number(0, 4)) / number(5) / number(8);
  if (!date.ok()) return {};
  return sys_days(date) + hours(number(11)) + minutes(number(14)) + seconds(number(17));
}

SafeText safe_member(json::Text record, std::string_view name) {
  return safe_text(json::string_member(record, name).value_or(""));
}

json::OwnedText view_of(const Event& event) {
  return json::object_of({{"time", json::quote(iso_time(event.time))},
                          {"caller", json::quote(event.caller)},
                          {"server", json::quote(event.server)},
                          {"method", json::quote(event.method)},
                          {"tool", json::quote(event.tool)},
                          {"outcome", json::quote(event.outcome)},
                          {"milliseconds", json::number(event.duration.count())},
                          {"domain", event.domain.empty() ? "" : json::quote(event.domain)}});
}

json::OwnedText view_of(const LogLine& line) {
  return json::object_of(
      {{"time", json::quote(iso_time(line.time))}, {"text", json::quote(line.text)}});
}

Event read_event(json::Text view) {
  return {.time = time_member(view, "time"),
          .caller = safe_member(view, "caller"),
          .server = safe_member(view, "server"),
          .method = safe_member(view, "method"),
          .tool = safe_member(view, "tool"),
          .outcome = safe_member(view, "outcome"),
          .duration = Duration(parse_unsigned(json::member(view, "milliseconds")).value_or(0)),
          .domain = safe_member(view, "domain")};
}

LogLine read_log_line(json::Text view) {
  return {time_member(view, "time"), safe_member(view, "text")};
}

}  // namespace interlude::history
