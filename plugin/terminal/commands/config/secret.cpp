#include <algorithm>

#include "config/format/text_file.h"
#include "config/resolve/inputs.h"
#include "terminal/commands/commands.h"
#include "terminal/screen/keyboard.h"

namespace interlude::terminal {
namespace {

using config::DeclaredInput;
using config::InputName;

json::OwnedText input_view(const InputName& name, bool is_stored) {
  return json::object_of({{"id", json::quote(name.id)},
                          {"file", json::quote(name.file)},
                          {"stored", json::boolean(is_stored)}});
}

SafeText input_phrase(const InputName& name) {
  return concat("the input ", quoted_name(name.id), " of ", safe_text(name.file));
}

/// The user's own file comes first, so that a workspace cannot take a key by using the same id.
Result<DeclaredInput> find_input(Session& session, const std::string& id) {
  std::vector<std::string> ids;
  for (const DeclaredInput& input : session.broker().configuration().inputs()) {
    if (input.name.id == id) return input;
    ids.push_back(input.name.id);
  }
  const std::optional<std::string> meant = near_miss(id, ids);
  const std::vector<SafeText> problems = session.config_problems();
  return Error{Reason::invalid,
               concat("No config file here declares the input ", quoted_name(id), ". ",
                      meant               ? concat("Did you mean ", quoted_name(*meant), '?')
                      : !problems.empty() ? problems.front()
                                          : R"(Add it to your file's "inputs" first.)")};
}

class SecretEntry {
 public:
  SecretEntry(Session& session, InputName name, interaction::Field field)
      : session_(session),
        name_(std::move(name)),
        field_(std::move(field)),
        keyboard_(session.terminal(), session.ports().clock, session.console(),
                  [this] { take(std::nullopt); }) {
    session.terminal().has_typed_input() ? ask() : read_stdin();
  }

 private:
  void ask() {
    if (!session_.terminal().is_attended()) {
      return session_.finish({.status = ExitStatus::needs_terminal,
                              .complaint = "There is no terminal to ask on. Pipe the answer in."});
    }
    Page page = session_.console().page();
    page.paragraph(concat("Enter the answer to ", input_phrase(name_), '.'));
    if (!field_.description.empty()) page.quote(field_.description);
    session_.console().show(page);
    keyboard_.read_line({.text = "> ", .masked = true},
                        [this](std::optional<std::string> line) { take(std::move(line)); });
  }

  void read_stdin() {
    const Result<std::string> read = session_.terminal().read_all("-");
    if (!read) return session_.fail(read.error());
    std::string text = config::decode_text(*read).text;
    text.erase(text.find_last_not_of("\r\n") + 1);
    take(std::move(text));
  }

  void take(std::optional<std::string> answer) {
    keyboard_.release();
    if (!answer) return session_.fail({Reason::declined, "Nothing was stored."});
    if (!config::answers(field_, *answer)) {
      std::vector<SafeText> options;
      options.reserve(field_.options.size());
      for (const auto& option : field_.options) options.push_back(quoted_name(option.value));
      const SafeText rule =
          options.empty() ? "cannot be empty" : "is one of " + join(options, ", ");
      return session_.fail({Reason::invalid, concat("The answer ", rule, ". Nothing was stored.")});
    }
    session_.note_activity("Waiting for the keyring…");
    saving_ = session_.broker().configuration().input_store().save(
        name_, std::move(answer),
        session_.finisher(concat("Stored the answer to ", input_phrase(name_), '.'),
                          input_view(name_, true)));
  }

  Session& session_;
  InputName name_;
  interaction::Field field_;
  Keyboard keyboard_;
  Handle saving_;
};

}  // namespace

Started start(Session& session, const SetSecret& command) {
  const Result<DeclaredInput> input = find_input(session, command.id);
  if (!input) return input.error();
  Result<interaction::Field> field = config::field_for_input(command.id, input->declaration);
  if (field) return start_work<SecretEntry>(session, input->name, std::move(*field));
  return Error{Reason::invalid, concat("No answer can be stored for ", input_phrase(input->name),
                                       ", ", field.error().message, '.')};
}

// By the files and not their declarations, as an answer may outlast its input, and its file.
Started start(Session& session, const RemoveSecret& command) {
  config::Configuration& configuration = session.broker().configuration();
  config::InputStore& store = configuration.input_store();
  const std::vector<config::InputStore::Stored> stored = store.list();
  for (const config::FileReport& file : configuration.files()) {
    const InputName name = store.name_of(file.path, command.id);
    if (std::ranges::count(stored, name, &config::InputStore::Stored::name) == 0) continue;
    return store.save(name, std::nullopt,
                      session.finisher(concat("Removed the answer to ", input_phrase(name), '.'),
                                       input_view(name, false)));
  }
  return Error{Reason::invalid, concat("No answer to ", quoted_name(command.id),
                                       " is stored for the config files here. For another file "
                                       "that `interlude secret list` shows, add --config FILE.")};
}

Started start(Session& session, const ListSecrets& /*command*/) {
  config::Configuration& configuration = session.broker().configuration();
  const std::vector<config::InputStore::Stored> stored = configuration.input_store().list();
  std::vector<json::OwnedText> views;
  Rows rows;
  for (const auto& [name, is_in_keyring] : stored) {
    views.push_back(input_view(name, true));
    rows.push_back({safe_text(name.id), is_in_keyring ? "in the keyring" : "in a private file",
                    safe_text(name.file)});
  }
  for (const DeclaredInput& input : configuration.inputs()) {
    if (std::ranges::count(stored, input.name, &config::InputStore::Stored::name) != 0) continue;
    views.push_back(input_view(input.name, false));
    rows.push_back({safe_text(input.name.id), "not set", safe_text(input.name.file)});
  }
  Page page = session.page();
  if (rows.empty()) page.paragraph("No input is declared here, and no answer is stored.");
  return session.success(page.table(rows), json::object_of({{"secrets", json::list_of(views)}}));
}

}  // namespace interlude::terminal
