#include "config/trust/trust_request.h"

#include <utility>

#include "config/trust/review.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

SafeText name_of_users_entry(const Entry& entry) {
  return concat("your own ", quoted_name(entry.name), " (", entry.summary, ") of ",
                safe_text(entry.file));
}

SafeText notice_of_replacing(const std::optional<Entry>& replaced) {
  if (!replaced) return {};
  return concat("In this workspace it replaces ", name_of_users_entry(*replaced),
                ". If you decline, later calls go to your own.");
}

}  // namespace

TrustRequest::TrustRequest(Context context, Entry entry, const SafeText& caller,
                           Callback<void(Result<>)> done)
    : context_(std::move(context)), entry_(std::move(entry)), done_(std::move(done)) {
  Result<Handle> asked = context_.questions.ask(
      concat("trust", '\0', entry_.file, '\0', entry_.name, '\0', entry_.definition),
      {
          .server = entry_.name,
          .message = notice_of_replacing(context_.replaced),
          .subject = interaction::TrustSubject{safe_text(entry_.file), text_for_review(entry_)},
          .wait_time = context_.wait_time,
      },
      caller, [this](const interaction::Interaction& ended) { take_answer(ended); });
  if (!asked) {
    refuse(asked.error().message);
    return;
  }
  waiting_ = std::move(*asked);
  trust_listener_ = context_.trust.on_change([this] {
    if (context_.trust.trusts(entry_)) finish_soon({});
  });
}

void TrustRequest::take_answer(const interaction::Interaction& ended) {
  if (ended.state == interaction::State::unavailable) return refuse(ending_error(ended).message);
  if (ended.cause == interaction::Event::decline && context_.replaced) {
    // In this order, so that the call ends with these words before its server is exchanged.
    refuse(concat("Later calls go to your own. To change that, run `interlude trust ",
                  shell_word(entry_.name), "`."));
    return context_.declined.approve(entry_);
  }
  if (ended.state != interaction::State::completed) {
    return refuse("To start it, use it again and choose Trust.");
  }
  context_.trust.approve(entry_);
  (void)context_.declined.revoke({entry_.file, entry_.name});
  if (!context_.trust.trusts(entry_)) refuse("It is no longer in that file.");
}

void TrustRequest::refuse(const SafeText& remedy) {
  SafeText message = concat("The server ", quoted_name(entry_.name), " of ", safe_text(entry_.file),
                            " is not trusted");
  if (context_.replaced) {
    message += concat(", and the call was not sent to ", name_of_users_entry(*context_.replaced),
                      ", which it replaces");
  }
  finish_soon(Error{Reason::untrusted, concat(message, ". ", remedy)});
}

void TrustRequest::finish_soon(Result<> result) {
  trust_listener_.reset();
  waiting_ = context_.clock.after({}, [done = done_, result = std::move(result)] { done(result); });
}

}  // namespace interlude::config
