#include "config/resolve/shared_questions.h"

namespace interlude::config {

Result<Handle> SharedQuestions::ask(const std::string& key, interaction::Question question,
                                    const SafeText& caller, Ended ended) {
  std::erase_if(open_, [](const auto& open) { return open.second.expired(); });

  std::shared_ptr<Open> open = open_[key].lock();
  const bool is_new = !open || has_ended(open->open_question->interaction().state);
  if (is_new) {
    open = std::make_shared<Open>();
    const auto changed = [weak = std::weak_ptr(open)](const interaction::Interaction& now) {
      const std::shared_ptr<Open> held = weak.lock();
      if (held && has_ended(now.state)) held->waiting.notify(now);
    };
    auto open_question = interactions_.ask(std::move(question), {.changed = changed});
    if (!open_question) return open_question.error();
    open->open_question = std::move(*open_question);
    open_[key] = open;
  }
  if (!is_new || !caller.empty()) open->open_question->join(caller);
  return Handle::owning(std::pair(open, open->waiting.add(std::move(ended))));
}

}  // namespace interlude::config
