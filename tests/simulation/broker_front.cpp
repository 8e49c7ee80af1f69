#include <utility>

#include "broker/broker.h"
#include "front.h"
#include "person.h"

namespace interlude::simulation {
namespace {

class BrokerFront final : public Front, interaction::Prompter {
 public:
  BrokerFront(Context& context, Person& person)
      : context_(context),
        person_(person),
        broker_(context.world.ports(), *this, person, Servers::sources()) {}

  bool can_be_reentered() const override { return true; }

  Handle request(broker::Request request, broker::Observer observer) override {
    return broker_.request(std::move(request), std::move(observer));
  }
  Handle control(const std::string& server, std::string_view action,
                 Callback<void(bool)> done) override {
    const auto ended = [done](const auto& ending) { done(static_cast<bool>(ending)); };
    if (action == "start") return broker_.connect(server, "", ended);
    return action == "signIn" ? broker_.sign_in(server, ended) : broker_.sign_out(server, ended);
  }
  void stop(const std::string& server) override { broker_.stop(server); }
  void retry_all() override { broker_.retry_all(); }
  void focus_regained() override { broker_.focus_regained(); }
  void set_behind(bool is_behind) override { broker_.set_paused(is_behind); }
  Handle on_news(const Callback<void()>& listener) override {
    return Handle::owning(
        std::pair(broker_.on_change(listener),
                  broker_.on_notification([listener](auto&&...) { listener(); })));
  }

  bool answer(interaction::Id id, interaction::Choice choice) override {
    return static_cast<bool>(
        broker_.interactions().answer(id, choice, {{"age", std::string("42")}}));
  }
  void paste(interaction::Id id, const std::string& address) override {
    (void)broker_.interactions().paste(id, address);
  }
  void give_up(interaction::Id id) override { broker_.interactions().give_up(id, "No way."); }

 private:
  bool draws_forms() const override { return true; }

  Result<> can_ask(const interaction::Question&) const override {
    if (!context_.chance("nobody can be asked", 1)) return {};
    return Error{Reason::unavailable, "There is nobody to ask."};
  }

  void show(const interaction::Interaction& interaction) override {
    Person::Shown shown{.id = interaction.id, .state = interaction.state, .topic = "trust"};
    if (interaction.form()) shown.topic = interaction.question.message;
    if (interaction.link()) shown.topic = interaction.link()->link.url.text;
    shown.has_link = interaction.link() != nullptr;
    // Each call is made by an agent of its own, named for its number.
    for (const SafeText& caller : interaction.callers)
      shown.calls.push_back(*parse_unsigned(caller));
    person_.see(shown);
  }

  Context& context_;
  Person& person_;
  broker::Broker broker_;
};

}  // namespace

std::unique_ptr<Front> open_broker(Context& context, Person& person) {
  return std::make_unique<BrokerFront>(context, person);
}

}  // namespace interlude::simulation
