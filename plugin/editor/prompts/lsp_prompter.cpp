#include "editor/prompts/lsp_prompter.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace interlude::editor {
namespace {

using interaction::Choice;

// Programs pick by these titles. The no comes first, as some editors take the first on a stray
// Enter.
constexpr std::pair<Choice, std::string_view> titles[] = {
    {Choice::decline, "Decline"}, {Choice::open, "Open"},   {Choice::copy, "Open it myself"},
    {Choice::trust, "Trust"},     {Choice::retry, "Retry"}, {Choice::reopen, "Reopen"},
    {Choice::cancel, "Cancel"}};

constexpr std::string_view wait_token_prefix = "interlude/wait/";

// The server's message stays in view, as it may hold a code to type.
interaction::Progress wait_progress(const interaction::Interaction& interaction) {
  std::vector<SafeText> parts{interaction.link()->device_code, interaction.problem,
                              interaction.progress.message, interaction.question.message};
  std::erase(parts, "");
  return {interaction.progress.fraction, join(parts, " - ")};
}

}  // namespace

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
                                                    std::optional<Choice> chosen) {
    if (answer.error_code() == rpc::code::method_not_found) {
      return broker_.interactions().give_up(
          id,
          "This editor does not handle window/showMessageRequest, so "
          "it cannot ask you. Use `interlude call` in a terminal.");
    }
    (void)broker_.interactions().answer(id, chosen.value_or(Choice::dismiss));
  };
  shown.request = offer(is_plain ? MessageType::info : MessageType::warning,
                        join(interaction::prompt_lines(interaction), "\n"), interaction, answered);
}

void LspPrompter::show_progress(const interaction::Interaction& interaction, Shown& shown) {
  if (shown.progress) return shown.progress->report(wait_progress(interaction));
  if (shown.request) return;

  const json::OwnedText token = json::quote(concat(wait_token_prefix, interaction.id));
  const auto created = [this, &interaction, &shown, token](const rpc::Answer& answer) {
    if (answer.is_error) return offer_retry(interaction, shown);
    shown.progress.emplace(peer_, token, title_of(interaction), /*cancellable=*/true);
    shown.progress->report(wait_progress(interaction));
  };
  shown.request =
      peer_.request("window/workDoneProgress/create", json::object_of({{"token", token}}), created);
}

void LspPrompter::offer_retry(const interaction::Interaction& interaction, Shown& shown) {
  const auto answered = [this, &interaction, &shown](const rpc::Answer&,
                                                     std::optional<Choice> chosen) {
    shown.request.reset();
    if (!chosen) return;
    // The choice used the notice up. It comes back unless the wait has ended by then.
    shown.request = clock_.after(std::chrono::seconds(2),
                                 [this, &interaction, &shown] { offer_retry(interaction, shown); });
    (void)broker_.interactions().answer(interaction.id, *chosen);
  };
  shown.request = offer(MessageType::info,
                        concat(title_of(interaction), '\n', wait_progress(interaction).message),
                        interaction, answered);
}

Handle LspPrompter::offer(MessageType type, const SafeText& message,
                          const interaction::Interaction& interaction,
                          Callback<void(const rpc::Answer&, std::optional<Choice>)> done) {
  std::vector<interaction::Action> actions = actions_of(interaction);
  // With no clipboard, to copy is only a way of saying yes.
  std::erase_if(actions, [](const auto& one) { return one.choice == Choice::copy && !one.is_yes; });

  std::map<std::string, Choice> offered;
  std::vector<json::OwnedText> items;
  for (const auto& [choice, title] : titles) {
    if (std::ranges::count(actions, choice, &interaction::Action::choice) == 0) continue;
    offered.emplace(title, choice);
    items.push_back(json::object_of({{"title", json::quote(title)}}));
  }
  const auto answered = [offered = std::move(offered),
                         done = std::move(done)](const rpc::Answer& answer) {
    const auto chosen = offered.find(json::string_member(answer.json, "title").value_or(""));
    done(answer,
         answer.is_error || chosen == offered.end() ? std::nullopt : std::optional(chosen->second));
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
