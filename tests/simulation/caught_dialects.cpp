// The part of a Service that has learnt no protocol for asking: it opens, prints or answers with
// its links.
#include <algorithm>
#include <utility>

#include "service.h"
#include "support/raw_json.h"

namespace interlude::simulation {
namespace {

std::string tool_error(CallNumber call, const std::string& words) {
  return concat(R"({"call":)", call, R"(,"isError":true,"content":[{"type":"text","text":)",
                json::quote(words), "}]}");
}

}  // namespace

void Service::bring_link(const Request& request) {
  Errand& errand = make_up_errand(request, false);
  const bool has_own_ways = static_cast<bool>(request->session->opens);
  const bool has_code = has_own_ways && context_.chance("server prints a device code", 15);
  if (!has_code) errand.ask.url += "&response_type=code&client_id=simulated";
  if (errand.ask.url.starts_with("ftp")) errand.ask.url.replace(0, 3, "http");
  const CallNumber number = request->attempt.call;
  const bool keeps_its_way = context_.is_calm() && demanded_.contains(number);
  if (number != 0) demanded_[number] = {errand.ask};

  const bool is_tool = request->method == "tools/call";
  if (is_tool && !has_code && (!has_own_ways || keeps_its_way || context_.random.percent(50))) {
    if (has_own_ways && context_.chance("server both opens and answers", 30)) open_or_print(errand);
    return answer_with_link(request, errand);
  }
  if (!has_own_ways) return succeed(request);

  if (has_code) {
    context_.checker.requested(errand.ask.url, errand.ask.url);
    print(*request->session,
          concat("Visit ", errand.ask.url, " and enter the code CODE-", 1000 + errands_.size()));
  } else {
    open_or_print(errand);
  }
  if (number != 0 && context_.chance("server answers before the person", 25)) {
    return context_.soon([=, this] { succeed(request); });
  }
  errand.awaits_redirect = true;
}

void Service::open_or_print(const Errand& errand) {
  // Like a request of the server's own, it names every call in flight, and is no refusal of any.
  const auto announce = [this](const std::string& url) {
    context_.checker.requested(url, url);
    return url;
  };
  const Session& session = *errand.cause->session;
  const bool prints = context_.chance("server prints a link", 40);
  if (prints) print(session, "Please visit " + announce(errand.ask.url));
  if (prints && context_.random.percent(60)) return;

  context_.record("server runs an opener");
  session.opens(announce(errand.ask.url));
  if (!context_.chance("server opens many tabs", 10)) return;
  for (int tab = 0; tab < 20; ++tab) session.opens(announce(concat("https://example.com/", tab)));
}

void Service::print(const Session& session, const std::string& line) {
  if (!context_.chance("server logs a link through MCP", 25)) return session.prints(line);
  say(session.line, write_notification("notifications/message", "data", json::quote(line)));
}

void Service::answer_with_link(const Request& call, const Errand& errand) {
  const CallNumber number = call->attempt.call;
  if (context_.chance("server begins a sign-in", 30)) {
    context_.checker.ran(call->attempt);
    context_.checker.requested(errand.ask.url, errand.ask.url);
    // A shape that is known, though not for this server's name, or one that is not.
    const char* words =
        context_.random.one_of({"⚠ Authorization required\nClick this link: ", "Please sign in: "});
    if (respond(call, {.json = RawJson(tool_error(number, words + errand.ask.url))})) {
      context_.checker.answered(call->attempt);
    }
    return;
  }

  // After progress these words are no refusal, so the link names every call in flight.
  if (progressed_.contains({number, call->attempt.number})) {
    context_.checker.requested(errand.ask.url, errand.ask.url);
  }
  const std::string words =
      concat("**ACTION REQUIRED: Google Authentication Needed for Gmail**\n\nAuthorization URL: ",
             errand.ask.url);
  if (!respond(call, {.json = RawJson(tool_error(number, words))})) return;
  context_.record("server refuses in a result");
  context_.checker.refused(call->attempt, {{key_of(0), errand.ask.url}});
}

// A poll cannot show its fresh link, so a healthy server takes any sign-in at that page.
bool Service::is_signed_in_for(CallNumber call) const {
  if (dialect_ != Dialect::caught || !context_.is_calm()) return false;
  const std::string& url = demanded_.at(call).front().url;
  return std::ranges::any_of(errands_, [&](const Errand& errand) {
    return errand.is_finished && url.find(concat('/', errand.page, '?')) != url.npos;
  });
}

void Service::take_redirect(Errand& errand) {
  if (!std::exchange(errand.awaits_redirect, false)) return;
  context_.record("server gets its redirect");
  context_.soon([this, request = errand.cause] {
    if (request->attempt.call != 0) return succeed(request);
    respond(request, {.json = RawJson(write_greeting(dialect_))});
  });
}

}  // namespace interlude::simulation
