// The terminal's front: each call is a command, and so a process with a broker of its own. The
// person knows only what stands on its screen, and answers with keys.
#include <algorithm>
#include <list>
#include <utility>

#include "front.h"
#include "person.h"
#include "terminal/terminal_front.h"
#include "terminal_window.h"

namespace interlude::simulation {
namespace {

using interaction::Choice;
using interaction::State;

/// One command from its start to its exit, with the prompts that it has shown.
class RunningCommand {
 public:
  using Exited = Callback<void(int status, const std::string& output)>;

  /// `last_prompt` numbers the prompts of all commands, as a screen shows no ids.
  RunningCommand(Context& context, Person& person, interaction::Id& last_prompt,
                 terminal::Command command, std::vector<CallNumber> calls, Exited exited)
      : context_(context),
        person_(person),
        last_prompt_(last_prompt),
        calls_(std::move(calls)),
        exited_(std::move(exited)) {
    front_.emplace(context.world.ports(), person, window_,
                   terminal::TerminalFront::Options{.command = std::move(command),
                                                    .flags = {.json = true},
                                                    .exit = [this](int status) { exit(status); }});
  }
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;
  ~RunningCommand() { close(); }

  void interrupt() {
    if (!std::exchange(exited_, {})) return;
    context_.record("command is interrupted");
    window_.interrupt();
  }
  void hang_up() { window_.hang_up(); }

  /// The waiting line does not say which link it is for, so that is known only if there is one.
  bool offers(interaction::Id id) const {
    if (question_) return question_->id == id;
    return is_waiting() && opened_.size() == 1 && opened_.front().id == id;
  }

  bool answer(Choice choice) {
    if (question_) return answer_question(choice);
    if (choice == Choice::retry || choice == Choice::reopen) {
      return type_while_waiting(choice == Choice::retry ? "r" : "o");
    }
    return (choice == Choice::decline || choice == Choice::dismiss) && type_while_waiting("c");
  }

  bool type_while_waiting(std::string_view keys) {
    if (!is_waiting()) return false;
    context_.record("terminal takes a key while it waits");
    window_.type(keys);
    return true;
  }

 private:
  bool is_waiting() const {
    return window_.last_line().starts_with("Waiting") || window_.last_line().starts_with("Opening");
  }

  std::optional<Person::Shown> question_on_screen() const {
    constexpr std::string_view link_label = "  Link     ";
    const std::string_view line = window_.last_line();
    if (line.starts_with("Trust ")) return Person::Shown{.topic = "trust"};
    if (line == "> ") return Person::Shown{.topic = window_.last_words_from("Form ")};
    if (!line.starts_with("Open ")) return std::nullopt;
    return Person::Shown{.topic = window_.last_words_from(link_label).substr(link_label.size()),
                         .has_link = true};
  }

  void look() {
    if (is_typing_) return;
    std::optional<Person::Shown> shown = question_on_screen();
    if (shown && question_) return;
    if (question_) show(*std::exchange(question_, std::nullopt), State::withdrawn);
    if (!shown) return;

    context_.record(shown->has_link           ? "terminal asks for a link"
                    : shown->topic == "trust" ? "terminal asks for trust"
                                              : "terminal asks for a form");
    shown->id = ++last_prompt_;
    shown->calls = calls_;
    question_ = std::move(shown);
    show(*question_, State::asking);
  }

  bool answer_question(Choice choice) {
    const bool is_form = !question_->has_link && question_->topic != "trust";
    const bool is_no = choice == Choice::decline || choice == Choice::dismiss;
    const bool is_yes = question_->has_link ? choice == Choice::open || choice == Choice::copy
                                            : choice == Choice::submit;
    if (!is_yes && !is_no) return false;

    const Person::Shown answered = *std::exchange(question_, std::nullopt);
    if (is_yes && answered.has_link) opened_.push_back(answered);
    show(answered, is_no ? State::declined : answered.has_link ? State::waiting : State::completed);

    is_typing_ = true;
    // Ctrl-D leaves a form's fields for its menu.
    if (is_form) window_.type(is_yes ? "42\r" : "\x04");
    window_.type(choice == Choice::decline   ? "n\r"
                 : choice == Choice::dismiss ? "l\r"
                 : choice == Choice::copy    ? "m\r"
                                             : "y\r");
    is_typing_ = false;
    look();
    return true;
  }

  void show(Person::Shown shown, State state) {
    shown.state = state;
    person_.see(shown);
  }

  void exit(int status) {
    context_.journal.require(!closing_, "(2) a command exited twice");
    context_.journal.require(!question_ && !is_waiting(), "(5) left over: a prompt on the screen");
    closing_ = context_.world.clock.after({}, [this, status] {
      close();
      if (const Exited exited = std::exchange(exited_, {})) exited(status, window_.output());
    });
  }

  void close() {
    front_.reset();
    for (const Person::Shown& link : std::exchange(opened_, {})) show(link, State::withdrawn);
  }

  Context& context_;
  Person& person_;
  interaction::Id& last_prompt_;
  std::vector<CallNumber> calls_;
  Exited exited_;

  std::optional<Person::Shown> question_;
  /// The links that have had a yes.
  std::vector<Person::Shown> opened_;
  bool is_typing_ = false;
  TerminalWindow window_{[this] { look(); }};
  std::optional<terminal::TerminalFront> front_;
  Handle closing_;
};

class Terminals final : public Front {
 public:
  Terminals(Context& context, Person& person) : context_(context), person_(person) {
    context.world.host.variables["TERM"] = "dumb";
  }

  bool calls_only_tools() const override { return true; }

  Handle request(broker::Request request, broker::Observer observer) override {
    const auto exited = [done = observer.done](int status, const std::string& output) {
      done(rpc::Answer{.is_error = status != 0, .json = json::unvalidated(output)});
    };
    return run(
        terminal::Call{.server = request.server, .tool = "send", .arguments = request.params},
        {*parse_unsigned(request.caller)}, exited);
  }
  Handle control(const std::string& server, std::string_view action,
                 Callback<void(bool)> done) override {
    terminal::Command command = terminal::List{server};
    if (action == "signIn") command = terminal::Login{server};
    if (action == "signOut") command = terminal::Logout{server};
    return run(std::move(command), {}, [done](int status, const auto&) { done(status == 0); });
  }
  // A command's server ends with it, and its reader is never behind.
  void stop(const std::string& /*server*/) override {}
  void set_behind(bool /*is_behind*/) override {}
  void retry_all() override {
    for (RunningCommand& command : commands_) command.type_while_waiting("r");
  }
  // No terminal hears of it, so the person presses the key.
  void focus_regained() override { retry_all(); }

  bool offers(interaction::Id id) const override {
    return std::ranges::any_of(commands_, [id](const auto& one) { return one.offers(id); });
  }
  bool answer(interaction::Id id, Choice choice) override { return offering(id).answer(choice); }
  void paste(interaction::Id id, const std::string& address) override {
    if (offers(id)) offering(id).type_while_waiting(address + '\r');
  }
  void give_up(interaction::Id id) override {
    if (offers(id)) offering(id).hang_up();
  }

 private:
  Handle run(terminal::Command command, std::vector<CallNumber> calls,
             RunningCommand::Exited exited) {
    RunningCommand& running = commands_.emplace_back(
        context_, person_, last_prompt_, std::move(command), std::move(calls), std::move(exited));
    return Handle([&running] { running.interrupt(); });
  }

  RunningCommand& offering(interaction::Id id) {
    return *std::ranges::find_if(commands_, [id](const auto& one) { return one.offers(id); });
  }

  Context& context_;
  Person& person_;
  interaction::Id last_prompt_ = 0;
  std::list<RunningCommand> commands_;
};

}  // namespace

std::unique_ptr<Front> open_terminals(Context& context, Person& person) {
  return std::make_unique<Terminals>(context, person);
}

}  // namespace interlude::simulation
