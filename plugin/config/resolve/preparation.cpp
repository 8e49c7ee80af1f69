#include "config/resolve/preparation.h"

#include <algorithm>

#include "config/resolve/address.h"
#include "config/resolve/command_output.h"
#include "config/resolve/inputs.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr size_t commands_per_entry = 32;

/// Stops the resolving; nobody sees it, since by then the preparation is waiting.
Error not_yet() {
  return {};
}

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

  const Variables variables{context_.ports.host, entry_.folder, context_.folders, {}, this,
                            entry_.is_restricted};
  Result<ServerAddress> address =
      resolve_address(entry_, variables, context_.ports.files, context_.allow_hosts);
  if (!waiting_) finish(std::move(address));
}

void Preparation::ask_for_trust() {
  waiting_ = Handle::owning(std::make_unique<TrustRequest>(
      context_.trust_request, entry_, caller_, [this](const Result<>& trusted) {
        if (!trusted) return finish(trusted.error());
        if (const Result<> stored = context_.trust.check_stored(entry_); !stored) {
          context_.ports.host.log(stored.error().message);
        }
        advance();
      }));
}

Result<std::string> Preparation::input(const std::string& id) {
  const auto unusable_input = [&](const SafeText& why) {
    return Error{Reason::unavailable, concat("needs the input ", quoted_name(id), ", ", why)};
  };
  const std::string variable = variable_for_input(id);
  if (std::optional<std::string> given = context_.ports.host.variable(variable)) return *given;

  const DeclaredInputs declared = declared_inputs(entry_.definition);
  const auto declaration = declared.find(id);
  if (declaration == declared.end()) {
    return unusable_input(R"(which is not declared; add it to that file's "inputs")");
  }
  const InputAnswers::key_type key(entry_.file, declaration->second);
  if (const auto answer = context_.answers.find(key); answer != context_.answers.end()) {
    return answer->second;
  }

  const Result<interaction::Field> field = field_for_input(id, declaration->second);
  if (!field) return unusable_input(field.error().message);
  if (ask_for_input(key, *field)) return not_yet();
  if (field->initial) return std::get<std::string>(*field->initial);
  return unusable_input(concat("which cannot be asked for here; set the variable ",
                               safe_text(variable),
                               ", or use the server from VS Code, Neovim or a terminal"));
}

Result<> Preparation::ask_for_input(const InputAnswers::key_type& key,
                                    const interaction::Field& field) {
  Result<Handle> asked = context_.questions.ask(
      concat("input", '\0', key.first, '\0', key.second),
      {
          .server = entry_.name,
          .message = concat(safe_text(entry_.file), " asks for this. It is not stored."),
          .subject = interaction::FormSubject{.fields = {field}, .is_local = true},
          .wait_time = context_.wait_time,
      },
      caller_, [this, key, id = field.name](const interaction::Interaction& ended) {
        if (ended.state != interaction::State::completed) {
          return finish(Error{
              ending_error(ended).reason,
              concat("The server ", quoted_name(entry_.name), " cannot start without the input ",
                     quoted_name(id), ". Use it again to be asked again, or set the variable ",
                     safe_text(variable_for_input(id)), '.')});
        }
        const auto value = ended.values.find(id);
        const auto* const text =
            value == ended.values.end() ? nullptr : std::get_if<std::string>(&value->second);
        context_.answers[key] = text ? *text : "";
        advance_soon();
      });
  if (!asked) return asked.error();
  waiting_ = std::move(*asked);
  return {};
}

Result<std::string> Preparation::output_of(const Command& command) {
  const auto known = std::ranges::find(outputs_, command, &decltype(outputs_)::value_type::first);
  if (known != outputs_.end()) return known->second;
  if (outputs_.size() == commands_per_entry) {
    return Error{Reason::limit,
                 concat("is past the limit of ", commands_per_entry, " commands an entry")};
  }
  waiting_ =
      read_command_output(context_.ports, command, [this, command](Result<std::string> output) {
        outputs_.emplace_back(command, std::move(output));
        advance_soon();
      });
  return not_yet();
}

void Preparation::finish(Result<ServerAddress> result) {
  waiting_.reset();
  outputs_.clear();
  done_(std::move(result));
}

}  // namespace interlude::config
