#include "question_routing/between_processes/messages.h"

#include <algorithm>
#include <array>

#include "core/json/json.h"
#include "core/text/text.h"

namespace interlude::question_routing {
namespace {

using interaction::Event;
using interaction::Field;
using interaction::LinkOrigin;
using interaction::State;

// Each in the order of its enum.
constexpr std::array<std::string_view, 9> state_names = {"queued",    "asking",    "opening",
                                                         "waiting",   "completed", "declined",
                                                         "withdrawn", "expired",   "unavailable"};
constexpr std::array<std::string_view, 13> event_names = {
    "turnCame", "open",       "openMyself", "submit",   "decline", "dismiss", "consentedElsewhere",
    "opened",   "openFailed", "complete",   "withdraw", "timeOut", "lose"};
constexpr std::array<std::string_view, 4> origin_names = {"protocol", "opener", "log", "result"};
constexpr std::array<std::string_view, 7> field_kind_names = {
    "text", "number", "integer", "boolean", "choice", "choices", "json"};
static_assert(state_names.size() == static_cast<size_t>(State::unavailable) + 1 &&
              event_names.size() == static_cast<size_t>(Event::lose) + 1 &&
              origin_names.size() == static_cast<size_t>(LinkOrigin::result) + 1 &&
              field_kind_names.size() == static_cast<size_t>(Field::Kind::json) + 1);

std::string text_at(const json::Value& parent, std::string_view key) {
  return json::string_at(parent, key).value_or("");
}

/// The process that asks has made it safe.
SafeText shown_at(const json::Value& parent, std::string_view key) {
  return SafeText::unchecked(text_at(parent, key));
}

std::vector<SafeText> callers_in(const json::Value& question) {
  std::vector<SafeText> callers;
  for (const std::string& caller : json::strings_at(question, "callers"))
    callers.push_back(safe_text(caller));
  return callers;
}

bool flag_at(const json::Value& parent, std::string_view key) {
  return json::bool_at(parent, key).value_or(false);
}

uint64_t count_at(const json::Value& parent, std::string_view key) {
  const int64_t* const count = json::at(parent, key).if_int64();
  return count ? static_cast<uint64_t>(*count) : 0;
}

template <typename Enum, size_t Count>
std::optional<Enum> named_at(const json::Value& parent, std::string_view key,
                             const std::array<std::string_view, Count>& names) {
  const auto found = std::ranges::find(names, text_at(parent, key));
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

const json::Array& array_at(const json::Value& parent, std::string_view key) {
  static const json::Array none;
  const json::Array* const array = json::at(parent, key).if_array();
  return array ? *array : none;
}

json::Value write_value(const interaction::FieldValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* text = std::get_if<std::string>(&value)) return json::Value(*text);
  return json::array_of(std::get<std::vector<std::string>>(value));
}

std::optional<interaction::FieldValue> value_at(const json::Value& parent, std::string_view key) {
  const json::Value& value = json::at(parent, key);
  if (value.is_bool()) return value.get_bool();
  if (value.is_string()) return text_at(parent, key);
  if (value.is_array()) return json::strings_at(parent, key);
  return std::nullopt;
}

json::Object write_field(const Field& field) {
  json::Object out{{"name", field.name},
                   {"label", field.label},
                   {"description", field.description},
                   {"kind", field_kind_names[static_cast<size_t>(field.kind)]},
                   {"required", field.required},
                   {"secret", field.secret},
                   {"format", field.format},
                   {"optionsAreJson", field.options_are_json},
                   {"pattern", field.pattern}};
  if (field.minimum) out["minimum"] = *field.minimum;
  if (field.maximum) out["maximum"] = *field.maximum;
  if (field.initial) out["initial"] = write_value(*field.initial);
  json::Array& options = out["options"].emplace_array();
  for (const Field::Option& option : field.options) {
    options.push_back(json::Object{{"value", option.value}, {"label", option.label}});
  }
  return out;
}

Field read_field(const json::Value& in) {
  Field field{.name = text_at(in, "name"),
              .label = shown_at(in, "label"),
              .description = shown_at(in, "description"),
              .kind = named_at<Field::Kind>(in, "kind", field_kind_names).value_or(Field::Kind()),
              .required = flag_at(in, "required"),
              .secret = flag_at(in, "secret"),
              .format = shown_at(in, "format"),
              .minimum = json::number_at(in, "minimum"),
              .maximum = json::number_at(in, "maximum"),
              .initial = value_at(in, "initial"),
              .options_are_json = flag_at(in, "optionsAreJson"),
              .pattern = text_at(in, "pattern")};
  for (const json::Value& option : array_at(in, "options")) {
    field.options.push_back({text_at(option, "value"), shown_at(option, "label")});
  }
  return field;
}

void write_subject(const interaction::Interaction& interaction, json::Object& out) {
  if (const auto* link = interaction.link()) {
    out["link"] = {{"url", link->link.url.text},
                   {"fromPublicServer", link->link.from_public_server},
                   {"signIn", link->is_sign_in},
                   {"stepUp", link->is_step_up},
                   {"origin", origin_names[static_cast<size_t>(link->origin)]},
                   {"deviceCode", link->device_code}};
  } else if (const auto* trust = interaction.trust()) {
    out["trust"] = {{"file", trust->file}, {"entry", trust->entry}};
  } else {
    out["input"] = interaction.form()->is_local;
    json::Array& fields = out["fields"].emplace_array();
    for (const Field& field : interaction.form()->fields) fields.push_back(write_field(field));
  }
}

interaction::Subject read_subject(const json::Value& in) {
  if (const json::Value& link = json::at(in, "link"); link.is_object()) {
    return interaction::LinkSubject{
        .link = {.url = {.text = text_at(link, "url")},
                 .from_public_server = flag_at(link, "fromPublicServer")},
        .is_sign_in = flag_at(link, "signIn"),
        .is_step_up = flag_at(link, "stepUp"),
        .origin = named_at<LinkOrigin>(link, "origin", origin_names).value_or(LinkOrigin()),
        .device_code = shown_at(link, "deviceCode")};
  }
  if (const json::Value& trust = json::at(in, "trust"); trust.is_object()) {
    return interaction::TrustSubject{shown_at(trust, "file"), shown_at(trust, "entry")};
  }
  interaction::FormSubject form{.is_local = flag_at(in, "input")};
  for (const json::Value& field : array_at(in, "fields")) form.fields.push_back(read_field(field));
  return form;
}

}  // namespace

json::OwnedText write_question(const interaction::Interaction& interaction, bool is_only_listed) {
  json::Object out{{"id", interaction.id},
                   {"server", interaction.question.server},
                   {"message", interaction.question.message},
                   {"state", state_names[static_cast<size_t>(interaction.state)]},
                   {"progress", interaction.progress.message},
                   {"takesPaste", interaction.takes_paste},
                   {"problem", interaction.problem},
                   {"attention", interaction.attention},
                   {"onlyListed", is_only_listed}};
  out["callers"] = json::array_of(interaction.callers);
  if (interaction.cause) out["cause"] = event_names[static_cast<size_t>(*interaction.cause)];
  if (interaction.progress.fraction) out["fraction"] = *interaction.progress.fraction;
  write_subject(interaction, out);
  return json::serialize(out);
}

interaction::Interaction read_question(json::Text text) {
  const json::Value in = json::parse_or_null(text);
  return {.id = count_at(in, "id"),
          .question = {text_at(in, "server"), shown_at(in, "message"), read_subject(in)},
          .state = named_at<State>(in, "state", state_names).value_or(State::withdrawn),
          .cause = named_at<Event>(in, "cause", event_names),
          .callers = callers_in(in),
          .progress = {json::number_at(in, "fraction"), shown_at(in, "progress")},
          .takes_paste = flag_at(in, "takesPaste"),
          .problem = shown_at(in, "problem"),
          .attention = static_cast<unsigned>(count_at(in, "attention")),
          .is_only_listed = flag_at(in, "onlyListed")};
}

json::OwnedText write_answer(const Answer& answer) {
  json::Object out{{"id", answer.id}, {"problem", answer.problem}};
  if (answer.event) out["event"] = event_names[static_cast<size_t>(*answer.event)];
  if (answer.pasted) out["pasted"] = *answer.pasted;
  json::Object& values = out["values"].emplace_object();
  for (const auto& [name, value] : answer.values) values[name] = write_value(value);
  return json::serialize(out);
}

Answer read_answer(json::Text text) {
  const json::Value in = json::parse_or_null(text);
  Answer answer{.id = count_at(in, "id"),
                .event = named_at<Event>(in, "event", event_names),
                .problem = shown_at(in, "problem"),
                .pasted = json::string_at(in, "pasted")};
  const json::Value& values = json::at(in, "values");
  if (!values.is_object()) return answer;
  for (const auto& member : values.get_object()) {
    if (auto value = value_at(values, member.key())) answer.values.emplace(member.key(), *value);
  }
  return answer;
}

}  // namespace interlude::question_routing
