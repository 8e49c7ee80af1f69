#include <algorithm>
#include <memory>

#include "core/text/text.h"
#include "terminal/prompts/dialog.h"

namespace interlude::terminal {
namespace {

using interaction::Field;
using interaction::FieldValue;

/// An option by its number or its label. Anything else goes on as typed, for the check to judge.
std::string option_value(const Field& field, std::string_view typed) {
  const uint64_t number = parse_unsigned(typed).value_or(0);
  if (number >= 1 && number <= field.options.size()) return field.options[number - 1].value;
  const auto labelled = std::ranges::find_if(field.options, [typed](const Field::Option& option) {
    return equal_ignoring_case(option.label, typed);
  });
  return labelled == field.options.end() ? std::string(typed) : labelled->value;
}

FieldValue typed_value(const Field& field, const std::string& line) {
  if (field.kind == Field::Kind::text) return line;
  const std::string_view typed = trim(line);
  if (field.kind == Field::Kind::choice) return option_value(field, typed);
  if (field.kind == Field::Kind::choices) {
    std::vector<std::string> chosen;
    for (const std::string_view part : split(typed, ',')) {
      if (!trim(part).empty()) chosen.push_back(option_value(field, trim(part)));
    }
    return chosen;
  }
  return std::string(typed);
}

SafeText shown_value(const Field& field, const FieldValue& value) {
  if (field.secret) return "hidden";
  if (const bool* const flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  const auto* const one = std::get_if<std::string>(&value);
  std::vector<SafeText> parts;
  for (const std::string& part : one ? std::vector{*one} : std::get<2>(value)) {
    const auto option = std::ranges::find(field.options, part, &Field::Option::value);
    parts.push_back(option == field.options.end() ? safe_verbatim(part) : option->label);
  }
  return join(parts, ", ");
}

SafeText typing_hint(const Field& field) {
  SafeText hint = interaction::hint_for(field);
  if (field.kind == Field::Kind::boolean) return "y or n";
  if (field.kind == Field::Kind::choice) return "one number";
  if (field.kind != Field::Kind::choices) return hint;
  return concat(hint, hint.empty() ? "" : ", as ", "numbers with commas between");
}

/// Asks for each field in turn, then shows the whole for review before anything is sent.
class FormDialog : public std::enable_shared_from_this<FormDialog> {
 public:
  FormDialog(DialogContext context, const interaction::Interaction& interaction)
      : context_(context), interaction_(interaction) {}

  void ask_from(size_t index) {
    if (index == form_.fields.size()) return review();
    const Field& field = form_.fields[index];

    std::vector<SafeText> notes{field.required ? "required" : "optional"};
    if (SafeText hint = typing_hint(field); !hint.empty()) notes.push_back(std::move(hint));
    if (!field.required && current(field)) notes.emplace_back("- for none");

    Page page = context_.console.page();
    page.line().item(concat(index + 1, '/', form_.fields.size(), ' '), Tone::quiet,
                     concat(field.label, " (", join(notes, "; "), ')'), Tone::strong);
    if (!field.description.empty()) page.quote(field.description);
    for (size_t i = 0; i < field.options.size(); ++i) {
      page.item(concat("  ", i + 1, ") "), Tone::quiet, field.options[i].label);
    }
    context_.console.show(page);
    read(index);
  }

 private:
  /// What Enter alone would keep.
  std::optional<FieldValue> current(const Field& field) const {
    const interaction::FormValues values = interaction::check_form({field}, entered_).values;
    const auto found = values.find(field.name);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  void read(size_t index) {
    const Field& field = form_.fields[index];
    const std::optional<FieldValue> kept = current(field);
    std::string shown = kept ? concat('[', shown_value(field, *kept), "] ") : "";
    std::ranges::replace(shown, '\n', ' ');
    context_.keyboard.read_line({.text = SafeText::unchecked(shown + "> "), .masked = field.secret},
                                [self = shared_from_this(), index](const auto& line) {
                                  line ? self->accept(index, *line) : self->offer_to_leave(index);
                                });
  }

  void accept(size_t index, const std::string& line) {
    const Field& field = form_.fields[index];
    interaction::FormValues tried = entered_;
    if (line == "-" && !field.required && current(field)) {
      tried[field.name] = typed_value(field, "");
    } else if (!line.empty()) {
      tried[field.name] = typed_value(field, line);
    }

    const auto problems = interaction::check_form({field}, tried).problems;
    if (const auto problem = problems.find(field.name); problem != problems.end()) {
      context_.console.say(problem->second, Tone::danger);
      return read(index);
    }
    entered_ = std::move(tried);
    ask_from(index + 1);
  }

  void offer_to_leave(size_t index) {
    std::vector<MenuItem> items = items_for(context_, interaction_);
    items.front() = edit_item("Keep editing", index);
    ask_menu(context_, "Leave the form?", items);
  }

  void review() {
    Page page = context_.console.page();
    page.line();
    for (const Field& field : form_.fields) {
      const std::optional<FieldValue> value = current(field);
      page.paragraph(concat(field.label, ": ", value ? shown_value(field, *value) : "(none)"),
                     Tone::plain, 2);
    }
    if (!form_.fields.empty()) context_.console.show(page);

    std::vector<MenuItem> items = items_for(context_, interaction_, entered_);
    if (!form_.fields.empty()) items.insert(items.begin() + 1, edit_item("Edit", 0));
    ask_menu(context_,
             form_.is_local ? "Use these values?"
                            : concat("Send to ", quoted_name(interaction_.question.server), '?'),
             items);
  }

  MenuItem edit_item(const char* label, size_t index) {
    return {"e", label, [self = shared_from_this(), index] { self->ask_from(index); }};
  }

  DialogContext context_;
  interaction::Interaction interaction_;
  const interaction::FormSubject& form_ = *interaction_.form();
  interaction::FormValues entered_;
};

}  // namespace

void ask_form(DialogContext context, const interaction::Interaction& interaction) {
  Page page = opening_page(context.console, interaction);
  if (!interaction.question.message.empty()) page.line().quote(interaction.question.message);
  if (!interaction.form()->fields.empty()) {
    page.line().paragraph(
        "You review it all at the end. Enter keeps a value in brackets; Ctrl-D leaves the form.",
        Tone::quiet);
  }
  context.console.show(page);
  std::make_shared<FormDialog>(context, interaction)->ask_from(0);
}

}  // namespace interlude::terminal
