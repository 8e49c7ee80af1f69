#include "editor/prompts/lsp_prompter.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::editor {
namespace {

// The no comes first, as some editors pick the first action on a stray Enter.
constexpr LspPrompter::Action link_actions[] = {
    {"Decline", interaction::Choice::decline},
    {"Open", interaction::Choice::open},
    {"Open it myself", interaction::Choice::open_myself}};
constexpr LspPrompter::Action copy_actions[] = {
    {"Decline", interaction::Choice::decline},
    {"Open it myself", interaction::Choice::open_myself}};
constexpr LspPrompter::Action trust_actions[] = {{"Decline", interaction::Choice::decline},
                                                 {"Trust", interaction::Choice::submit}};
constexpr LspPrompter::Action wait_actions[] = {{"Retry", interaction::Choice::retry},
                                                {"Reopen", interaction::Choice::reopen},
                                                {"Cancel", interaction::Choice::dismiss}};

constexpr std::string_view wait_token_prefix = "interlude/wait/";

SafeText wait_title(const interaction::Interaction& interaction) {
  return concat(quoted_name(interaction.question.server), " is waiting for you at ",
                interaction.link()->link.domain);
}

// The server's message stays in view, as it may hold a code to type.
interaction::Progress wait_progress(const interaction::Interaction& interaction) {
  std::vector<SafeText> parts{interaction.problem, interaction.progress.message,
                              interaction.question.message};
  std::erase(parts, "");
  return {interaction.progress.fraction, join(parts, " - ")};
}

}  // namespace

Result<> refuse_forms(const interaction::Question& question) {
  if (!std::holds_alternative<interaction::FormSubject>(question.subject)) return {};
  return Error{Reason::unavailable,
               concat("The server ", quoted_name(question.server),
                      " needs a form filled in, which this editor cannot draw. Use `interlude "
                      "call` in a terminal.")};
}

LspPrompter::LspPrompter(Clock& clock, rpc::Peer& peer, bool shows_progress,
                         Callback<interaction::Interactions&()> interactions)
    : clock_(clock),
      peer_(peer),
      shows_progress_(shows_progress),
      interactions_(std::move(interactions)) {}

void LspPrompter::show(const interaction::Interaction& interaction) {
  using interaction::State;
  // LSP has no list to show it in.
  if (interaction::has_ended(interaction.state) || interaction.is_only_listed) {
    return (void)shown_.erase(interaction.id);
  }

  Shown& shown = shown_[interaction.id];
  const bool has_moved = std::exchange(shown.state, interaction.state) != interaction.state;
  const bool calls = std::exchange(shown.attention, interaction.attention) != interaction.attention;
  const bool is_restated =
      std::exchange(shown.message, interaction.question.message) != interaction.question.message;
  if (has_moved) shown.request.reset();

  if (interaction.state == State::asking && has_moved) ask(interaction, shown);
  if (interaction.state != State::waiting) return;
  // The prompt took the link with it, and LSP has no clipboard.
  if (has_moved && interaction.cause == interaction::Event::open_myself) {
    peer_.notify("window/showMessage",
                 message_params(MessageType::info,
                                "Open this link: " + interaction.link()->link.url.shown_text()));
  }
  if (shows_progress_) return show_progress(interaction, shown);
  if (calls && (!shown.request || is_restated)) offer_retry(interaction, shown);
}

void LspPrompter::ask(const interaction::Interaction& interaction, Shown& shown) {
  const interaction::LinkSubject* link = interaction.link();
  const bool is_plain = link && link->link.findings.empty() && interaction.problem.empty();
  const auto answered = [this, id = interaction.id](const rpc::Answer& answer,
                                                    const Action* chosen) {
    if (answer.error_code() == rpc::code::method_not_found) {
      return interactions_().give_up(id,
                                     "This editor does not handle window/showMessageRequest, so "
                                     "it cannot ask you. Use `interlude call` in a terminal.");
    }
    (void)interactions_().answer(id, chosen ? chosen->choice : interaction::Choice::dismiss);
  };
  std::span<const Action> actions = trust_actions;
  if (link) actions = link_actions;
  if (interaction.is_browser_elsewhere) actions = copy_actions;
  shown.request = offer(is_plain ? MessageType::info : MessageType::warning,
                        join(interaction::prompt_lines(interaction), "\n"), actions, answered);
}

void LspPrompter::show_progress(const interaction::Interaction& interaction, Shown& shown) {
  if (shown.progress) return shown.progress->report(wait_progress(interaction));
  if (shown.request) return;

  const json::OwnedText token = json::quote(concat(wait_token_prefix, interaction.id));
  const auto created = [this, &interaction, &shown, token](const rpc::Answer& answer) {
    if (answer.is_error) return offer_retry(interaction, shown);
    shown.progress.emplace(peer_, token, wait_title(interaction), /*cancellable=*/true);
    shown.progress->report(wait_progress(interaction));
  };
  shown.request =
      peer_.request("window/workDoneProgress/create", json::object_of({{"token", token}}), created);
}

void LspPrompter::offer_retry(const interaction::Interaction& interaction, Shown& shown) {
  const auto answered = [this, &interaction, &shown](const rpc::Answer&, const Action* chosen) {
    shown.request.reset();
    if (!chosen) return;
    // The choice used the notice up. It comes back unless the wait has ended by then.
    shown.request = clock_.after(std::chrono::seconds(2),
                                 [this, &interaction, &shown] { offer_retry(interaction, shown); });
    (void)interactions_().answer(interaction.id, chosen->choice);
  };
  shown.request = offer(MessageType::info,
                        concat(wait_title(interaction), '\n', wait_progress(interaction).message),
                        wait_actions, answered);
}

Handle LspPrompter::offer(MessageType type, const SafeText& message,
                          std::span<const Action> actions,
                          Callback<void(const rpc::Answer&, const Action*)> done) {
  std::vector<json::OwnedText> items;
  for (const Action& action : actions) {
    items.push_back(json::object_of({{"title", json::quote(action.title)}}));
  }
  const auto answered = [actions, done = std::move(done)](const rpc::Answer& answer) {
    const auto title = json::string_member(answer.json, "title");
    for (const Action& action : actions) {
      if (!answer.is_error && title == action.title) return done(answer, &action);
    }
    done(answer, nullptr);
  };
  return peer_.request("window/showMessageRequest",
                       message_params(type, message, json::list_of(items)), answered);
}

std::optional<interaction::Id> LspPrompter::id_of_token(json::Text token) {
  const std::string name = json::as_string(token).value_or("");
  if (!name.starts_with(wait_token_prefix)) return std::nullopt;
  return parse_unsigned(std::string_view(name).substr(wait_token_prefix.size()));
}

}  // namespace interlude::editor
