#pragma once

#include <memory>
#include <string>

#include "broker/request.h"
#include "interaction/interactions.h"

namespace interlude::simulation {

class Context;
class Person;

/// The backend as the callers and the person reach it: through the broker's own interface, or on
/// the wire through a real front. Destroying it is the client's quitting.
class Front {
 public:
  virtual ~Front() = default;

  /// Only the broker's own callers can act from inside its callbacks.
  virtual bool can_be_reentered() const { return false; }
  /// An agent's servers are its own, so the editor cannot control them.
  virtual bool is_for_an_agent() const { return false; }
  virtual bool calls_only_tools() const { return is_for_an_agent(); }

  virtual Handle request(broker::Request request, broker::Observer observer) = 0;
  /// `action` is "start", "signIn" or "signOut".
  virtual Handle control(const std::string& server, std::string_view action,
                         Callback<void(bool succeeded)> done) = 0;
  virtual void stop(const std::string& server) = 0;
  virtual void retry_all() = 0;
  virtual void focus_regained() = 0;
  virtual void set_behind(bool is_behind) = 0;
  virtual Handle on_news(const Callback<void()>& /*listener*/) { return {}; }

  /// Whether the person has any button of that prompt to press, if only one that comes too late.
  virtual bool offers(interaction::Id /*id*/) const { return true; }
  /// False if the answer came late, or does not fit the question.
  virtual bool answer(interaction::Id id, interaction::Choice choice) = 0;
  virtual void paste(interaction::Id id, const std::string& address) = 0;
  virtual void give_up(interaction::Id id) = 0;
};

std::unique_ptr<Front> open_broker(Context& context, Person& person);
std::unique_ptr<Front> open_editor(Context& context, Person& person);
/// An agent whose questions travel to an editor.
std::unique_ptr<Front> open_agent(Context& context, Person& person);
/// A command for each call, each in a terminal of its own.
std::unique_ptr<Front> open_terminals(Context& context, Person& person);

}  // namespace interlude::simulation
