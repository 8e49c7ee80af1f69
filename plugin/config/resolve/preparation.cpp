#include "config/resolve/preparation.h"

#include <algorithm>
#include <functional>

#include "config/resolve/address.h"
#include "config/resolve/inputs.h"
#include "core/errors.h"
#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr size_t commands_per_entry = 32;
/// Long enough to unlock a password manager.
constexpr Duration command_timeout = std::chrono::minutes(2);
constexpr size_t longest_output = 64 * limits::kibibyte;

/// Stops the resolving; nobody sees it, since by then the preparation is waiting.
Error not_yet() {
  return {};
}

/// Runs the command of a `${cmd: ...}`, and gives what it printed without the blanks around. An
/// error is a clause that follows the name of the key, and holds nothing that the command wrote.
class CommandRun {
 public:
  CommandRun(Ports ports, const Command& command, Callback<void(Result<std::string>)> done)
      : done_(std::move(done)),
        timer_(ports.clock.after(command_timeout, [this] { fail("ran for two minutes"); })),
        starting_(ports.processes.spawn(command,
                                        {.started = std::bind_front(&CommandRun::read_from, this),
                                         .complained = [](std::string_view) {},
                                         .exited = std::bind_front(&CommandRun::end, this)})) {}

 private:
  void read_from(Result<std::unique_ptr<Process>> started) {
    if (!started) return fail("could not start");
    process_ = std::move(*started);
    const auto received = [this](std::string_view bytes) {
      output_ += bytes;
      if (output_.size() > longest_output) fail("printed more than 64 KiB");
    };
    process_->stdio().start({.received = received, .ended = [] {}});
  }

  void end(const SafeText& how) {
    how == "exited with status 0" ? done_(std::string(trim(output_))) : fail(how);
  }

  void fail(const SafeText& what) {
    done_(unavailable("has a command that ", what, "; run it in a terminal to see why"));
  }

  /// It must destroy this.
  Callback<void(Result<std::string>)> done_;
  std::string output_;
  Handle timer_;
  Handle starting_;
  std::unique_ptr<Process> process_;
};

}  // namespace

Preparation::Preparation(Context context, Entry entry, SafeText caller,
                         Callback<void(Result<ServerAddress>)> done)
    : context_(std::move(context)),
      entry_(std::move(entry)),
      caller_(std::move(caller)),
      done_(std::move(done)) {
  advance_soon();
}

void Preparation::advance_soon() {
  waiting_ = context_.ports.clock.after({}, [this] { advance(); });
}

void Preparation::advance() {
  waiting_.reset();
  if (entry_.problem) return finish(*entry_.problem);
  context_.trust.reread(entry_);
  if (!context_.trust.trusts(entry_)) return ask_for_trust();

  const Variables variables{.host = context_.ports.host,
                            .folder = entry_.folder,
                            .folders = context_.folders,
                            .slow = this,
                            .is_restricted = entry_.is_restricted,
                            .filled_values = &context_.filled_values};
  Result<ServerAddress> address =
      resolve_address(entry_, variables, context_.ports.files, context_.allow_hosts);
  if (waiting_) return;
  if (auto* const http = address ? std::get_if<HttpAddress>(&*address) : nullptr) add_keys(*http);
  finish(std::move(address));
}

void Preparation::add_keys(HttpAddress& address) const {
  if (answers_.empty()) return;
  for (const std::string& id : inputs_that_are_keys(entry_.definition)) {
    if (answers_.contains(id) && answers_.at(id)) address.keys[id] = *answers_.at(id);
  }
}

void Preparation::ask_for_trust() {
  waiting_ = Handle::owning(
      std::make_unique<TrustRequest>(context_, entry_, caller_, [this](const Result<>& trusted) {
        if (!trusted) return finish(trusted.error());
        if (const Result<> stored = context_.trust.check_stored(entry_); !stored) {
          context_.ports.host.log(stored.error().message);
        }
        advance();
      }));
}

Result<std::string> Preparation::input(const std::string& id) {
  const auto unusable_input = [&](const SafeText& why) {
    return unavailable("needs the input ", quoted_name(id), ", ", why);
  };
  const std::optional<std::string> given = context_.ports.host.variable(variable_for_input(id));
  if (given && !trim(*given).empty()) return *given;

  const DeclaredInputs declared = declared_inputs(entry_.definition);
  const auto declaration = declared.find(id);
  if (declaration == declared.end()) {
    return unusable_input(R"(which is not declared; add it to that file's "inputs")");
  }
  const Result<interaction::Field> field = field_for_input(id, declaration->second);
  if (!field) return unusable_input(field.error().message);
  if (given && !field->required) return *given;

  const InputName name = context_.inputs.name_of(entry_.file, id);
  const auto known = answers_.find(id);
  if (known == answers_.end()) {
    waiting_ = context_.inputs.load(name, [this, id](Result<std::optional<std::string>> stored) {
      if (!stored) {
        return finish(unavailable("The server ", quoted_name(entry_.name),
                                  " cannot start: ", stored.error().message, '.'));
      }
      answers_[id] = std::move(*stored);
      advance_soon();
    });
    return not_yet();
  }
  if (known->second && answers(*field, *known->second)) return *known->second;

  known->second.reset();
  if (ask_for_input(name, *field)) return not_yet();
  const bool was_refused = context_.inputs.was_refused(name);
  if (field->initial && !was_refused) return std::get<std::string>(*field->initial);
  return unusable_input(concat(was_refused ? "whose answer the server has refused, and " : "",
                               "which cannot be asked for here; ", other_ways_to_answer(id)));
}

SafeText Preparation::other_ways_to_answer(const std::string& id) const {
  const bool is_users_file = entry_.file.parent() == context_.ports.host.config_folder();
  return concat("run `interlude secret set ", shell_word(id, "ID"),
                is_users_file ? "" : " --config " + shell_word(entry_.file, "FILE"),
                "` in a terminal, or set the variable ", safe_text(variable_for_input(id)));
}

Result<> Preparation::ask_for_input(const InputName& name, const interaction::Field& field) {
  const bool was_refused = context_.inputs.was_refused(name);
  Result<Handle> asked = context_.questions.ask(
      concat("input", '\0', name.file, '\0', name.id),
      {
          .server = entry_.name,
          .message = concat(was_refused ? "The server refused the last answer. " : "",
                            safe_text(entry_.file), " asks for this. Your answer is kept with ",
                            "your sign-ins, so you give it only once."),
          .subject = interaction::FormSubject{.fields = {field}, .is_local = true},
          .wait_time = context_.wait_time,
      },
      caller_, [this, name, field](const auto& ended) { take_answer(name, field, ended); });
  if (!asked) return asked.error();
  Handle answered_elsewhere = context_.inputs.watch(name, [this, id = name.id] {
    answers_.erase(id);
    advance_soon();
  });
  waiting_ = Handle::owning(std::pair(std::move(*asked), std::move(answered_elsewhere)));
  return {};
}

void Preparation::take_answer(const InputName& name, const interaction::Field& field,
                              const interaction::Interaction& ended) {
  if (ended.state != interaction::State::completed) {
    return finish(
        Error{ending_error(ended).reason,
              concat("The server ", quoted_name(entry_.name), " cannot start without the input ",
                     quoted_name(name.id), ". Use it again to be asked again, or ",
                     other_ways_to_answer(name.id), '.')});
  }
  const auto value = ended.values.find(name.id);
  const auto* const typed =
      value == ended.values.end() ? nullptr : std::get_if<std::string>(&value->second);
  const std::string answer = typed ? *typed : "";
  if (!answers(field, answer)) return advance_soon();

  answers_[name.id] = answer;
  waiting_ = context_.inputs.save(name, answer, [this, id = name.id](const Result<>& saved) {
    if (!saved) {
      context_.ports.host.log(
          concat("The answer to the input ", quoted_name(id),
                 " is not saved, so it ends with this process: ", saved.error().message));
    }
    advance_soon();
  });
}

Result<std::string> Preparation::output_of(const Command& command) {
  const auto known = std::ranges::find(outputs_, command, &decltype(outputs_)::value_type::first);
  if (known != outputs_.end()) return known->second;
  if (outputs_.size() == commands_per_entry) {
    return Error{Reason::limit,
                 concat("is past the limit of ", commands_per_entry, " commands an entry")};
  }
  const auto ended = [this, command](Result<std::string> output) {
    outputs_.emplace_back(command, std::move(output));
    advance_soon();
  };
  waiting_ = Handle::owning(std::make_unique<CommandRun>(context_.ports, command, ended));
  return not_yet();
}

void Preparation::finish(Result<ServerAddress> result) {
  waiting_.reset();
  outputs_.clear();
  answers_.clear();
  done_(std::move(result));
}

}  // namespace interlude::config
