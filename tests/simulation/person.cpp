#include "person.h"

#include <algorithm>
#include <array>
#include <utility>

namespace interlude::simulation {
namespace {

using interaction::Choice;
using interaction::State;

constexpr std::array<std::string_view, 7> choice_names{
    "open", "open myself", "submit", "decline", "dismiss", "retry", "reopen"};

}  // namespace

void Person::see(const Shown& shown) {
  const interaction::Id id = shown.id;
  const auto [found, is_new] = prompts_.try_emplace(id);
  Prompt& prompt = found->second;
  context_.journal.require(!has_ended(prompt.state), "(2) prompt ", id, " was shown after its end");
  prompt.topic = shown.topic;
  prompt.has_link = shown.has_link;

  for (; prompt.callers < shown.calls.size(); ++prompt.callers) {
    const CallNumber caller = shown.calls[prompt.callers];
    context_.journal.note("prompt ", id, " is for call ", caller);
    context_.checker.prompt_named(id, prompt.topic, caller);
    if (prompt.callers > 0) context_.journal.count("prompt is shared");
  }

  if (std::exchange(prompt.state, shown.state) == shown.state && !is_new) return;
  context_.journal.note("prompt ", id, " is ", name_of(prompt.state), ": ", prompt.topic);
  context_.journal.count(concat("prompt is ", name_of(prompt.state)));
  if (prompt.state == State::waiting) context_.later([this, id] { wait(id); });
  if (prompt.state != State::asking || context_.chance("person ignores a prompt", 4)) return;
  const auto respond = [this, id] { answer(id); };
  context_.random.percent(60) ? context_.soon(respond) : context_.later(respond);
}

bool Person::sees_a_prompt() const {
  return std::ranges::any_of(prompts_, [](auto& one) { return !has_ended(one.second.state); });
}

void Person::answer(interaction::Id id) {
  if (!front_) return;
  if (context_.chance("editor gives up on a prompt", 1)) return front_->give_up(id);
  if (context_.chance("person says no", 12)) {
    return choose(id, context_.random.one_of({Choice::decline, Choice::dismiss}));
  }
  if (!prompts_.at(id).has_link) return choose(id, Choice::submit);
  choose(id, context_.random.percent(80) ? Choice::open : Choice::copy);
}

void Person::wait(interaction::Id id) {
  if (prompts_.at(id).state != State::waiting || !context_.chance("person is impatient", 30))
    return;
  choose(id,
         context_.random.one_of({Choice::retry, Choice::retry, Choice::reopen, Choice::dismiss}));
  context_.later([this, id] { wait(id); });
}

void Person::fumble() {
  if (prompts_.empty()) return;
  const uint64_t age = context_.random.below(std::min<size_t>(prompts_.size(), 4));
  const interaction::Id id = std::next(prompts_.rbegin(), static_cast<std::ptrdiff_t>(age))->first;
  choose(id, static_cast<Choice>(context_.random.below(choice_names.size())));
}

void Person::choose(interaction::Id id, Choice choice) {
  if (!front_ || !front_->offers(id)) return;
  Prompt& prompt = prompts_.at(id);
  const std::string_view name = choice_names.at(static_cast<size_t>(choice));
  context_.journal.note("person chooses ", name, " at prompt ", id);

  // A yes counts only while the question is before them.
  const bool opens = choice == Choice::open || choice == Choice::copy;
  const bool is_yes =
      prompt.state == State::asking && (prompt.has_link ? opens : choice == Choice::submit);
  const bool reopens = choice == Choice::reopen && prompt.state == State::waiting && prompt.got_yes;
  const bool is_no = choice == Choice::decline || choice == Choice::dismiss;
  prompt.got_yes |= is_yes;
  if (is_yes) context_.checker.said_yes(prompt.topic);
  if (reopens || (is_yes && choice == Choice::open)) context_.checker.asked_to_open(prompt.topic);
  if (is_yes && choice == Choice::copy) browse(prompt.topic);
  if (is_no && !has_ended(prompt.state)) context_.checker.said_no(id);

  const bool is_taken = front_->answer(id, choice);
  context_.journal.count(is_taken ? concat("person chooses ", name)
                                  : "answer is late or misplaced");
}

Handle Person::open(const interaction::ApprovedLink& link, const interaction::Opener&,
                    Callback<void(Result<>)> done) {
  context_.journal.note("browser opens ", link.url());
  context_.checker.tab_opened(link.url());

  Result<> outcome;
  if (context_.chance("opener fails", 8)) outcome = Error{Reason::unavailable, "No browser."};
  if (outcome) browse(link.url());
  const Duration delay(context_.chance("opener is slow", 20) ? 1000 : 0);
  return context_.world.clock.after(delay, [done = std::move(done), outcome] { done(outcome); });
}

void Person::browse(const std::string& url) {
  if (context_.chance("person abandons a tab", 10)) return;
  context_.later([this, url] {
    if (!front_) return;
    context_.journal.note("person finishes at ", url);
    const auto address = servers_.visit(url);
    // Coming back to the editor is the only sign, where a server has no way to send one.
    if (context_.is_calm() && servers_.cannot_announce(url))
      context_.later([this] {
        if (front_) front_->focus_regained();
      });
    if (!address) return;

    const auto prompt =
        std::ranges::find(prompts_, url, [](auto& one) { return one.second.topic; });
    if (context_.chance("person pastes an address", 20)) {
      front_->paste(prompt->first, *address);
    } else {
      context_.world.pages.visit(*address);
    }
  });
}

}  // namespace interlude::simulation
