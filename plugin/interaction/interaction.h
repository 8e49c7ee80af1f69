#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ports/clock.h"
#include "core/result.h"
#include "interaction/browser.h"
#include "interaction/form.h"
#include "interaction/lifecycle.h"
#include "link/policy.h"

/// What the user can be asked, and how far each question has come. All text here is safe to show,
/// unless it says otherwise.
namespace interlude::interaction {

/// How a link reached us. All but the first are caught from a server that did not ask.
enum class LinkOrigin { protocol, opener, log, result };

struct LinkSubject {
  link::Judgement link;
  Opener opener;
  /// Signing in: the message is our own, and the user may paste the final address back.
  bool is_sign_in = false;
  /// A sign-in for access that only the refused call can name.
  bool is_step_up = false;
  LinkOrigin origin = LinkOrigin::protocol;
  /// What the user has to type on the page, or empty.
  SafeText device_code;

  bool is_done_by_login() const { return is_sign_in && !is_step_up; }
};

struct FormSubject {
  std::vector<Field> fields;
  /// Asked by a config file's `inputs`, not by a server. It must never be put to an agent.
  bool is_local = false;
};

/// A workspace's server entry that has not been trusted as it now stands.
struct TrustSubject {
  SafeText file;
  /// All of it, on several lines.
  SafeText entry;
};

using Subject = std::variant<LinkSubject, FormSubject, TrustSubject>;

struct Question {
  /// As configured, and not fit to show.
  std::string server;
  SafeText message;
  Subject subject;
  /// How long the user has to answer, and then again to finish in the browser.
  Duration wait_time{};
  /// From a shared server, which may be asking on behalf of another agent than ours.
  bool is_for_several_callers = false;
};

struct Progress {
  std::optional<double> fraction;
  SafeText message;
};

using Id = uint64_t;

struct Interaction {
  Id id = 0;
  Question question;
  State state = State::queued;
  /// What brought it to this state.
  std::optional<Event> cause;
  /// The user has said yes to the link.
  bool consented = false;
  /// The agents whose calls wait for it.
  std::vector<SafeText> callers;
  Progress progress;
  /// The address at which the browser stopped can be pasted to finish it.
  bool takes_paste = false;
  /// No browser can be opened from here, so the first choice is to copy the link.
  bool is_browser_elsewhere = false;
  /// Why the last try went wrong: the opener failed, or a pasted address did not fit.
  SafeText problem;
  /// Rises whenever it should be put before the user again.
  unsigned attention = 0;
  /// It is being put to the person in another place, so here it only stands in lists.
  bool is_only_listed = false;
  /// A submitted form. Not fit to show.
  FormValues values;

  const LinkSubject* link() const { return std::get_if<LinkSubject>(&question.subject); }
  const FormSubject* form() const { return std::get_if<FormSubject>(&question.subject); }
  const TrustSubject* trust() const { return std::get_if<TrustSubject>(&question.subject); }
};

/// "link", "signIn", "form" or "trust".
const char* kind_of(const Interaction& interaction);

/// One sentence that says who asks for what.
SafeText headline(const Interaction& interaction);

/// The headline, or after a yes, who waits where.
SafeText title_of(const Interaction& interaction);

/// Sentences for below the title: whose call waits, and how the link came or how to finish.
std::vector<SafeText> notes_on(const Interaction& interaction);

/// What goes before the message. Empty unless that is the server's own.
const char* attribution_of(const Interaction& interaction);

/// One sentence that says how a caught link came. Empty for one that came through the protocol.
const char* origin_sentence(LinkOrigin origin);

/// The whole prompt for a front that can only show text, one part a line: the headline, who waits,
/// any problem and warnings, the full link or entry, and last the server's message.
std::vector<SafeText> prompt_lines(const Interaction& interaction);
/// The same for the wait in the browser.
std::vector<SafeText> waiting_lines(const Interaction& interaction);

/// What a caller is told when the interaction has ended in any state but `completed`.
Error ending_error(const Interaction& interaction);
Error withdrawal_error(const Interaction& interaction);

}  // namespace interlude::interaction
