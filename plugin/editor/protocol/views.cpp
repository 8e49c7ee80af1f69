#include "editor/protocol/views.h"

#include "core/text/text.h"
#include "link/uri_template.h"
#include "mcp/forms/form_schema.h"

namespace interlude::editor {
namespace {

constexpr size_t longest_label = 120;

std::optional<SafeText> unless_empty(const SafeText& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

std::vector<protocol::Field> fields_view(const std::vector<interaction::Field>& fields) {
  std::vector<protocol::Field> views;
  for (const interaction::Field& field : fields) {
    views.push_back({field.name, field.label, field.description, hint_for(field), field.kind,
                     field.required, field.secret, std::nullopt, field.initial});
    if (!field.options.empty()) views.back().options = field.options;
  }
  return views;
}

protocol::Link link_view(const interaction::LinkSubject& subject) {
  const link::Judgement& link = subject.link;
  protocol::Link view{link.url.shown_text(),
                      link.url.shown_host(),
                      link.domain,
                      {},
                      unless_empty(subject.device_code)};
  for (const auto& [rule, message, strong] : link.findings)
    view.warnings.push_back({rule, message, strong});
  return view;
}

std::vector<protocol::ServerAction> server_actions(const config::Entry& entry,
                                                   const broker::ServerStatus& status) {
  using State = broker::ServerStatus::State;
  using SignIn = oauth::Account::Status;
  using enum protocol::ServerAction;
  const bool is_up = status.state == State::starting || status.state == State::running;
  const std::pair<bool, protocol::ServerAction> table[] = {
      {status.state == State::stopped || status.state == State::untrusted, start},
      {is_up || status.state == State::failed, restart},
      {is_up, stop},
      {status.sign_in == SignIn::signed_out, sign_in},
      {status.sign_in == SignIn::signed_in, sign_out},
      {entry.definition.contains("${input:"), forget_inputs},
      {entry.scope == config::Entry::Scope::user, remove},
  };
  std::vector<protocol::ServerAction> actions;
  for (const auto& [applies, action] : table) {
    if (applies) actions.push_back(action);
  }
  return actions;
}

protocol::Server server_view(const config::Entry& entry, const broker::ServerStatus& status) {
  return {.name = entry.name,
          .label = safe_text(entry.name, longest_label),
          .summary = entry.summary,
          .file = entry.file,
          .scope = entry.scope,
          .remote = entry.is_remote,
          .state = status.state,
          .revision = unless_empty(status.info ? safe_text(status.info->revision) : ""),
          .sign_in = status.sign_in,
          .error = unless_empty(status.error),
          .actions = server_actions(entry, status)};
}

/// A prompt's arguments and a template's variables become a JSON Schema, so that one form serves
/// all.
json::OwnedText schema_of(json::Text item) {
  if (const json::Text own = json::member(item, "inputSchema"); json::is_object(own))
    return json::OwnedText(own);

  std::vector<json::NamedValue> properties;
  std::vector<std::string> required;
  const auto add = [&](const std::string& name, bool is_required, json::Text argument) {
    properties.emplace_back(
        name, json::object_of({{"type", R"("string")"},
                               {"title", json::member(argument, "title")},
                               {"description", json::member(argument, "description")}}));
    if (is_required) required.push_back(name);
  };
  for (const json::Text argument : json::elements(json::member(item, "arguments"))) {
    const auto name = json::string_member(argument, "name");
    if (name) add(*name, json::member(argument, "required") == "true", argument);
  }
  for (const auto& variable :
       link::variables_of(json::string_member(item, "uriTemplate").value_or(""))) {
    add(variable.name, variable.is_required, {});
  }
  if (properties.empty()) return R"({"type":"object"})";
  return json::object_of({{"type", R"("object")"},
                          {"properties", json::object_of_members(properties)},
                          {"required", json::quoted_list_of(required)}});
}

}  // namespace

protocol::Interaction view_of(const interaction::Interaction& interaction) {
  const interaction::Progress& progress = interaction.progress;
  protocol::Interaction view{.id = interaction.id,
                             .server = safe_text(interaction.question.server, longest_label),
                             .state = interaction.state,
                             .attention = interaction.is_only_listed ? 0 : interaction.attention,
                             .headline = headline(interaction),
                             .title = title_of(interaction),
                             .notes = notes_on(interaction),
                             .callers = interaction.callers,
                             .problem = unless_empty(interaction.problem),
                             .attribution = unless_empty(attribution_of(interaction)),
                             .message = interaction.question.message,
                             .lines = is_waiting(interaction.state) ? waiting_lines(interaction)
                                                                    : prompt_lines(interaction),
                             .actions = actions_of(interaction)};
  if (progress.fraction || !progress.message.empty())
    view.progress = {progress.fraction, unless_empty(progress.message)};

  using Kind = protocol::InteractionKind;
  if (const auto* link = interaction.link()) {
    view.kind = link->is_sign_in ? Kind::sign_in : Kind::link;
    view.link = link_view(*link);
  } else if (const auto* form = interaction.form()) {
    view.kind = Kind::form;
    view.fields = fields_view(form->fields);
  } else {
    view.kind = Kind::trust;
    view.trust = {interaction.trust()->file, interaction.trust()->entry};
  }
  return view;
}

protocol::Servers view_of_servers(broker::Broker& broker) {
  const config::Configuration& configuration = broker.configuration();
  protocol::Servers view{configuration.user_file()};
  for (const config::FileReport& file : configuration.files()) {
    view.problems.insert(view.problems.end(), file.problems.begin(), file.problems.end());
  }
  for (const config::Entry& entry : configuration.entries()) {
    broker::ServerStatus status = broker.status(entry);
    if (status.sign_in == oauth::Account::Status::unknown && broker.has_stored_sign_in(entry)) {
      status.sign_in = oauth::Account::Status::signed_in;
    }
    view.servers.push_back(server_view(entry, status));
  }
  return view;
}

protocol::Catalog with_items(protocol::Catalog catalog, const broker::ListKind& kind,
                             const std::vector<json::OwnedText>& items) {
  for (const json::Text item : items) {
    const std::string name = json::string_member(item, kind.key).value_or("");
    const std::string label = json::string_member(item, "name").value_or("");
    std::string description = json::string_member(item, "description").value_or("");
    if (description.empty()) description = json::string_member(item, "title").value_or("");
    const json::OwnedText schema = schema_of(item);
    catalog.items.push_back({.name = name,
                             .label = safe_text(label.empty() ? name : label, longest_label),
                             .description = safe_text(description),
                             .schema = schema,
                             .fields = fields_view(mcp::read_input_schema(schema)),
                             .template_ = mcp::arguments_template(schema)});
  }
  return catalog;
}

}  // namespace interlude::editor
