#pragma once

#include "core/json/json_text.h"
#include "core/ports/clock.h"

namespace interlude::history {

/// A request that has ended. It holds no argument, result or link.
struct Event {
  WallTime time;
  /// The agent's or the editor's name, or "terminal".
  SafeText caller;
  SafeText server;
  SafeText method;
  /// The name of the tool or the prompt. Empty for a resource, as its URI is an argument.
  SafeText tool;
  /// "ok", "error" for one that the server reported, "cancelled", or the name of a Reason.
  SafeText outcome;
  Duration duration{};
  /// Of the last link that the user was asked to open for it, or empty.
  SafeText domain;
};

/// A line of a server's log.
struct LogLine {
  WallTime time;
  SafeText text;
};

/// As in "2026-01-31T09:30:00Z".
SafeText iso_time(WallTime time);

/// `{time, caller, server, method, tool, outcome, milliseconds, domain?}`
json::OwnedText view_of(const Event& event);
json::OwnedText view_of(const LogLine& line);
Event read_event(json::Text view);
LogLine read_log_line(json::Text view);

/// The time that a member of a stored record gives, as `iso_time` wrote it.
WallTime time_member(json::Text record, std::string_view name);
/// The text of such a member. Any program of the user's can write these files, so it is made safe.
SafeText safe_member(json::Text record, std::string_view name);

}  // namespace interlude::history
