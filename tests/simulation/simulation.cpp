#include "simulation.h"

#include <array>
#include <exception>
#include <utility>

#include "callers.h"
#include "crash_note.h"
#include "leftovers.h"
#include "person.h"

namespace interlude::simulation {
namespace {

struct Way {
  std::string_view name;
  std::unique_ptr<Front> (*open)(Context&, Person&);
};

// The broker's own interface allows the most, so it has a double share.
constexpr std::array<Way, 5> ways{{{"through the broker", open_broker},
                                   {"through the broker", open_broker},
                                   {"through an editor", open_editor},
                                   {"through an agent", open_agent},
                                   {"through terminals", open_terminals}}};

/// One seed from start to end: a busy spell, mostly a quiet one, and the backend's shutdown.
class Run {
 public:
  explicit Run(Context& context)
      : context_(context), servers_(context), person_(context, servers_) {
    const Way& way = context.random.among(ways);
    context.record(way.name);
    front_ = way.open(context, person_);
    callers_.emplace(context, servers_, *front_);
    person_.sit_down_at(*front_);
  }

  void play() {
    callers_->call();
    for (uint64_t steps = 5 + context_.random.below(30); steps > 0 && !is_over(); --steps) {
      let_time_pass();
      if (!is_over()) act();
    }
    if (!context_.chance("editor quits in the thick of it", 20)) wind_down();
    shut_down();
  }

 private:
  bool is_over() const { return context_.journal.violation().has_value(); }

  // It stops between two turns of the loop, so that the next act meets work that is half done.
  void let_time_pass() {
    if (context_.random.percent(60))
      context_.pass(Duration(context_.random.one_of({10, 250, 1000, 4000})));
    context_.take_turns(context_.random.below(16));
  }

  void act() {
    if (context_.random.percent(22)) callers_->call();
    if (context_.random.percent(35)) servers_.make_trouble();
    if (context_.chance("caller gives up", 5)) callers_->cancel_one();
    if (context_.chance("person fumbles", 12)) person_.fumble();
    if (context_.chance("person retries all", 6)) front_->retry_all();
    if (context_.chance("editor regains focus", 12)) front_->focus_regained();
    if (context_.chance("person runs a command", 3)) callers_->run_task();
    if (context_.chance("person stops a server", 2)) callers_->stop_server();
    if (context_.chance("person edits the config", 2)) servers_.edit_config();
    if (context_.chance("editor falls behind", 3)) {
      front_->set_behind(true);
      context_.later([this] {
        context_.journal.note("the editor catches up");
        front_->set_behind(false);
      });
    }
  }

  /// With no new trouble, everything has to end by itself, even if the person has gone.
  void wind_down() {
    using std::chrono::minutes;
    if (context_.chance("person walks away", 30)) person_.walk_away();
    context_.journal.note("things calm down");
    context_.calm_down();
    context_.pass(minutes(30));
    check_all_has_ended();
    if (!person_.is_present() || is_over()) return;

    // Whatever has gone before, a willing person and healthy servers are enough.
    servers_.restore();
    context_.pass(minutes(1));
    for (uint64_t calls = 1 + context_.random.below(3); calls > 0; --calls)
      callers_->call_and_expect_a_result();
    context_.pass(minutes(30));
    check_all_has_ended();
  }

  void check_all_has_ended() {
    const std::vector<CallNumber> open = context_.checker.open_calls();
    for (const CallNumber call : open) context_.journal.require(false, "(2) call ", call, " hangs");
    context_.journal.require(!person_.sees_a_prompt(), "(5) left over: a prompt");
    check_idle(context_);
  }

  void shut_down() {
    context_.journal.note("the editor quits");
    context_.calm_down();
    person_.walk_away();
    callers_.reset();
    front_.reset();

    // What was on its way to a server still arrives, and may make the server plan an answer.
    context_.clear_agenda();
    context_.pass({});
    context_.clear_agenda();
    context_.journal.require(!person_.sees_a_prompt(), "(5) left over: a prompt");
    check_gone(context_);
  }

  Context& context_;
  Servers servers_;
  Person person_;
  std::unique_ptr<Front> front_;
  std::optional<Callers> callers_;
};

}  // namespace

std::optional<std::string> play(uint64_t seed, Tally& tally, Trace trace) {
  name_on_crash(seed);
  Context context(seed, tally, std::move(trace));
  try {
    Run(context).play();
  } catch (const std::exception& thrown) {
    context.journal.require(false, "an exception was thrown: ", thrown.what());
  }
  return context.journal.violation();
}

}  // namespace interlude::simulation
