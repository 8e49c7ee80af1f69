#include "editor/prompts/editor_browser.h"

#include <utility>

namespace interlude::editor {

Handle EditorBrowser::open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
                           Callback<void(Result<>)> done) {
  if (!comes_to_editor(opener)) return system_.open(link, opener, std::move(done));
  if (const auto able = describe(opener); !able) {
    return clock_.after({}, [done = std::move(done), error = able.error()] { done(error); });
  }

  const json::OwnedText params =
      json::object_of({{"uri", json::quote(link.url())}, {"external", "true"}});
  // The editor may ask a question of its own first, so its silence counts as an opener's does.
  const auto waiting = std::make_shared<Callback<void(Result<>)>>(std::move(done));
  const auto tell_once = [weak = std::weak_ptr(waiting)](const Result<>& opened) {
    if (const auto listener = weak.lock(); listener && *listener)
      std::exchange(*listener, {})(opened);
  };
  const auto answered = [tell_once](const rpc::Answer& answer) {
    if (!answer.is_error && json::member(answer.json, "success") == "true") return tell_once({});
    tell_once(Error{Reason::unavailable,
                    "The editor did not open the link. Try again, or open it yourself."});
  };
  Handle silence = clock_.after(std::chrono::seconds(1), [tell_once] { tell_once({}); });

  constexpr size_t most_unanswered = 16;
  if (requests_.size() == most_unanswered) requests_.pop_front();
  requests_.push_back(peer_.request("window/showDocument", params, answered));
  return Handle::owning(std::pair(waiting, std::move(silence)));
}

Result<SafeText> EditorBrowser::describe(const interaction::Opener& opener) {
  if (!comes_to_editor(opener)) return system_.describe(opener);
  if (abilities_.shows_documents || abilities_.is_adapter) return "the editor";
  return Error{Reason::unavailable,
               "This editor cannot open links. Open it yourself, or set openWith to \"system\"."};
}

bool EditorBrowser::comes_to_editor(const interaction::Opener& opener) const {
  using Kind = interaction::Opener::Kind;
  return opener.kind == Kind::editor || (opener.kind == Kind::automatic && abilities_.is_remote);
}

}  // namespace interlude::editor
