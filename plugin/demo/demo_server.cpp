#include "demo/demo_server.h"

#include <algorithm>
#include <array>

#include "core/text/strings.h"
#include "core/version.h"
#include "demo/demo.h"

namespace interlude::demo {
namespace {

constexpr int interaction_required = -32003;

constexpr std::string_view inbox_text =
    "Your inbox has 3 messages:\n"
    "  1. The server refused this call until you approved its page.\n"
    "  2. Interlude held the call, and followed your progress there.\n"
    "  3. Then it tried again, and this is the result.";

constexpr std::string_view calendar_text =
    "Your calendar is connected. The server asked in the middle of this call, and went on once "
    "you had approved.";

json::OwnedText text_content(std::string_view text) {
  return json::object_of({{"type", R"("text")"}, {"text", json::quote(text)}});
}

json::OwnedText tool_result(std::string_view text, bool is_error = false) {
  return json::object_of(
      {{"content", json::list_of({text_content(text)})}, {"isError", is_error ? "true" : ""}});
}

json::OwnedText greeting(json::Text params) {
  constexpr std::array<std::string_view, 4> revisions{"2024-11-05", "2025-03-26", "2025-06-18",
                                                      "2025-11-25"};
  const std::string wanted = json::string_member(params, "protocolVersion").value_or("");
  const bool spoken = std::ranges::count(revisions, wanted) != 0;
  const json::OwnedText info =
      json::object_of({{"name", json::quote(server_name)}, {"version", json::quote(version())}});
  return json::object_of({{"protocolVersion", json::quote(spoken ? wanted : revisions.back())},
                          {"capabilities", R"({"tools":{}})"},
                          {"serverInfo", info}});
}

json::OwnedText tool(std::string_view name, std::string_view description,
                     json::Text schema = R"({"type":"object","properties":{}})") {
  return json::object_of({{"name", json::quote(name)},
                          {"description", json::quote(description)},
                          {"inputSchema", schema},
                          {"annotations", R"({"readOnlyHint":true})"}});
}

json::OwnedText tool_list() {
  constexpr json::Text echo_schema =
      R"({"type":"object","properties":{"text":{"type":"string","description":"What to say"}},)"
      R"("required":["text"]})";
  const std::array tools{
      tool(gated_tool, "Reads a pretend inbox. Refused until you approve it in the browser."),
      tool(asking_tool, "Connects a pretend calendar. Asks for the browser while it runs."),
      tool(plain_tool, "Returns its text. Needs no browser.", echo_schema)};
  return json::object_of({{"tools", json::list_of(tools)}});
}

json::OwnedText link_to(const Approval& approval) {
  const std::string message = concat("Approve the demo page to ", approval.purpose, '.');
  return json::object_of({{"url", json::quote(approval.url)}, {"message", text_content(message)}});
}

std::string_view progress_message(Approval::Stage stage) {
  switch (stage) {
    case Approval::Stage::offered: return "The page has not been opened yet";
    case Approval::Stage::viewed: return "The page is open; press Approve";
    case Approval::Stage::approved: return "Approved";
  }
  return {};
}

}  // namespace

DemoServer::DemoServer(Pages& pages, Host& host, Stream& stream, Callback<void()> closed)
    : approvals_(pages, host),
      peer_(stream, rpc::line_framing(), rpc::Peer::mcp,
            {.request = [this](const rpc::Message& request,
                               rpc::Reply reply) { handle(request, std::move(reply)); },
             .notification = [this](const rpc::Message& notice) { cancel(notice); },
             .closed = std::move(closed)}) {}

void DemoServer::handle(const rpc::Message& request, rpc::Reply reply) {
  if (request.method == "initialize") return reply.result(greeting(request.params));
  if (request.method == "ping") return reply.result("{}");
  if (request.method == "tools/list") return reply.result(tool_list());
  if (request.method == "tools/call") return call_tool(request.params, std::move(reply));
  if (request.method == "interaction/track") return track(request.params, std::move(reply));
  reply.error(rpc::code::method_not_found, "Method not found");
}

void DemoServer::call_tool(json::Text params, rpc::Reply reply) {
  const std::string name = json::string_member(params, "name").value_or("");
  if (name == gated_tool) return read_inbox(std::move(reply));
  if (name == asking_tool) return connect_calendar(std::move(reply));
  if (name != plain_tool) return reply.error(rpc::code::invalid_params, "Unknown tool");

  const auto text = json::string_member(json::member(params, "arguments"), "text");
  reply.result(text ? tool_result(*text) : tool_result(R"("text" must be a string.)", true));
}

void DemoServer::read_inbox(rpc::Reply reply) {
  if (inbox_ && inbox_->stage == Approval::Stage::approved) {
    inbox_.reset();  // Spent, so that the demo can be played again.
    return reply.result(tool_result(inbox_text));
  }
  if (!inbox_ || !approvals_.find(inbox_->id)) {
    const auto offered = approvals_.offer("read a pretend inbox");
    if (!offered) return reply.result(tool_result(offered.error().message, true));
    inbox_ = *offered;
  }
  const json::OwnedText data =
      json::edited(link_to(*inbox_), {{"id", json::quote(inbox_->id)}, {"type", R"("ua")"}});
  reply.answer({.is_error = true,
                .json = rpc::error_object(interaction_required, "interaction_required", data)});
}

void DemoServer::connect_calendar(rpc::Reply reply) {
  const auto offered = approvals_.offer("connect a pretend calendar");
  if (!offered) return reply.result(tool_result(offered.error().message, true));
  Approval& approval = **offered;

  const json::OwnedText key = rpc::id_key(reply.id());
  Held* const held = hold(std::move(reply), approval, tool_result(calendar_text), [] {});
  if (held == nullptr) return;

  const json::OwnedText params = json::object_of(
      {{"id", json::quote(approval.id)}, {"type", R"("ua")"}, {"interaction", link_to(approval)}});
  held->asking =
      peer_.request("interaction/create", params, [this, key](const rpc::Answer& answer) {
        if (answer.is_error) settle(key, tool_result("The page was not opened.", true));
      });
}

void DemoServer::track(json::Text params, rpc::Reply reply) {
  const auto approval = approvals_.find(json::string_member(params, "id").value_or(""));
  const json::OwnedText token(json::member(json::member(params, "_meta"), "progressToken"));
  if (!approval || token.empty()) {
    return reply.error(rpc::code::invalid_params, "Unknown interaction, or no progress token");
  }
  report(*approval, token);
  if (approval->stage == Approval::Stage::approved) return reply.result("{}");
  hold(std::move(reply), *approval, "{}", [this, approval, token] { report(*approval, token); });
}

void DemoServer::report(const Approval& approval, json::Text token) {
  peer_.notify(
      "notifications/progress",
      json::object_of({{"progressToken", token},
                       {"progress", json::number(static_cast<int>(approval.stage))},
                       {"total", json::number(static_cast<int>(Approval::Stage::approved))},
                       {"message", json::quote(progress_message(approval.stage))}}));
}

DemoServer::Held* DemoServer::hold(rpc::Reply reply, Approval& approval, json::OwnedText result,
                                   Callback<void()> advanced) {
  if (held_.size() >= Approvals::most_kept) {
    reply.error({Reason::limit, "Too many demo pages are waiting. Finish or cancel some first."});
    return nullptr;
  }
  if (!held_.admits(reply)) return nullptr;
  const json::OwnedText id(reply.id());
  Held& held = held_.add(id, {.reply = std::move(reply)});
  held.watching = approval.advanced.add(
      [this, id, &approval, result = std::move(result), advanced = std::move(advanced)] {
        advanced();
        if (approval.stage == Approval::Stage::approved) settle(id, result);
      });
  return &held;
}

void DemoServer::settle(json::Text id, json::Text result) {
  if (auto node = held_.take(id)) node.mapped().reply.result(result);
}

void DemoServer::cancel(const rpc::Message& notice) {
  if (notice.method != rpc::Peer::mcp.cancel_method) return;
  const json::Text id = json::member(notice.params, rpc::Peer::mcp.cancel_key);
  if (auto node = held_.take(id)) node.mapped().reply.abandon();
}

}  // namespace interlude::demo
