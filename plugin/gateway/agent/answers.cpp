#include "gateway/agent/answers.h"

#include "core/text/strings.h"
#include "mcp/dialect/dialects.h"

namespace interlude::gateway {
namespace {

using Rewritten = std::optional<json::OwnedText>;

json::OwnedText text_block(std::string_view text) {
  return json::object_of({{"type", R"("text")"}, {"text", json::quote(text)}});
}

Rewritten result_for_stateless(std::string_view method, json::Text result) {
  const bool is_cacheable = method == "server/discover" || method == "resources/read" ||
                            method == "tools/list" || method == "prompts/list" ||
                            method == "resources/list" || method == "resources/templates/list";
  json::Text type = R"("complete")";
  json::Text lifetime = is_cacheable ? "0" : "";
  json::Text scope = is_cacheable ? R"("private")" : "";
  bool is_empty = true;
  for (const json::Member& member : json::members(result)) {
    is_empty = false;
    if (member.is("resultType")) type = {};
    if (member.is("ttlMs")) lifetime = {};
    if (member.is("cacheScope")) scope = {};
  }

  json::OwnedText added =
      json::object_of({{"resultType", type}, {"ttlMs", lifetime}, {"cacheScope", scope}});
  if (added == "{}") return std::nullopt;
  if (is_empty) return added;

  // Spliced, since a large result is not to be scanned again.
  std::string whole;
  whole.reserve(result.size() + added.size());
  whole.append(result).back() = ',';
  whole.append(added, 1);
  return json::OwnedText::unchecked(std::move(whole));
}

Rewritten block_for_early(const Agent& agent, json::Text block) {
  const auto string = [&](std::string_view key) {
    return json::string_member(block, key).value_or("");
  };
  if (string("type") == "resource_link") {
    return text_block(concat("Resource ", string("name"), ": ", string("uri")));
  }
  if (string("type") == "audio" && agent.predates("2025-03-26")) {
    return text_block("The server sent audio, which this client's revision of MCP cannot carry.");
  }
  return std::nullopt;
}

/// `object` with the elements of one array rewritten, if any of them is.
template <typename Rewrite>
Rewritten with_elements(json::Text object, std::string_view array, Rewrite rewrite) {
  std::vector<json::OwnedText> elements;
  bool changed = false;
  for (const json::Text element : json::elements(json::member(object, array))) {
    const Rewritten rewritten = rewrite(element);
    changed = changed || rewritten;
    elements.push_back(rewritten.value_or(json::OwnedText(element)));
  }
  return changed ? Rewritten(json::edited(object, {{array, json::list_of(elements)}}))
                 : std::nullopt;
}

/// For revisions that know neither links to resources nor structured content.
Rewritten result_for_early(const Agent& agent, std::string_view method, json::Text result) {
  const auto block = [&](json::Text text) { return block_for_early(agent, text); };
  if (method == "tools/call") return with_elements(result, "content", block);
  if (method != "prompts/get") return std::nullopt;
  return with_elements(result, "messages", [&](json::Text message) -> Rewritten {
    const Rewritten content = block(json::member(message, "content"));
    return content ? Rewritten(json::edited(message, {{"content", *content}})) : std::nullopt;
  });
}

/// A refusal that the broker could not act on. Its link has passed no gate, so it goes no further.
bool carries_link(const rpc::Answer& error) {
  const json::Text data = json::member(error.json, "data");
  if (error.error_code() == mcp::url_elicitation_required_code) return true;
  return error.error_code() == mcp::interaction_required_code &&
         !(json::member(data, "url").empty() && json::member(data, "interaction").empty());
}

std::string_view advice_for(Reason reason) {
  switch (reason) {
    case Reason::declined:
    case Reason::untrusted: return " Do not try again unless the user asks you to.";
    case Reason::blocked: return " The call was blocked. Do not try again; tell the user.";
    case Reason::expired:
    case Reason::too_many_rounds: return " Ask the user before you try again.";
    case Reason::outcome_unknown: return " Check whether it took effect before you repeat it.";
    default: return "";
  }
}

}  // namespace

void send_answer(rpc::Reply& reply, const Agent& agent, std::string_view method,
                 const rpc::Answer& answer) {
  Rewritten rewritten;
  if (!answer.is_error) {
    if (!json::is_object(answer.json)) return reply.answer(answer);
    if (agent.is_stateless()) rewritten = result_for_stateless(method, answer.json);
    if (agent.predates("2025-06-18")) rewritten = result_for_early(agent, method, answer.json);
  } else if (carries_link(answer)) {
    return send_failure(
        reply, agent, method,
        {Reason::blocked,
         "The server asked for the browser in a way that Interlude cannot follow."});
  } else if (agent.is_stateless() && answer.error_code() == resource_not_found) {
    rewritten = json::edited(answer.json, {{"code", json::number(rpc::code::invalid_params)}});
  }
  reply.answer({answer.is_error, rewritten ? *rewritten : answer.json});
}

void send_failure(rpc::Reply& reply, const Agent& agent, std::string_view method,
                  const Error& error) {
  if (method != "tools/call" || error.reason == Reason::invalid) return reply.error(error);
  const json::OwnedText block = text_block(concat(error.message, advice_for(error.reason)));
  send_answer(
      reply, agent, method,
      {.json = json::object_of({{"content", json::list_of({block})}, {"isError", "true"}})});
}

json::OwnedText with_remedy(const rpc::Answer& answer, const Error& remedy) {
  const json::Text result = answer.is_error ? json::Text() : answer.json;
  const std::vector<json::Text> own = json::elements(json::member(result, "content"));
  std::vector<json::OwnedText> blocks(own.begin(), own.end());
  if (answer.is_error && !carries_link(answer))
    blocks.push_back(text_block(answer.error_message()));
  blocks.push_back(
      text_block(remedy.message +
                 " If the server's answer shows that the call took effect, do not repeat it."));

  json::Text is_error = json::member(result, "isError");
  if (is_error.empty() && json::member(result, "structuredContent").empty()) is_error = "true";
  return json::edited(result, {{"content", json::list_of(blocks)}, {"isError", is_error}});
}

std::optional<json::OwnedText> tool_result_for_handshake(json::Text result) {
  const json::Text structured = json::member(result, "structuredContent");
  if (structured.empty() || json::is_object(structured)) return std::nullopt;
  return json::edited(result, {{"structuredContent", json::object_of({{"result", structured}})}});
}

}  // namespace interlude::gateway
