#include "editor/methods/views.h"

#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/forms/form_schema.h"

namespace interlude::editor {
namespace {

constexpr size_t longest_label = 120;

json::Value value_view(const interaction::FieldValue& value) {
  if (const auto* list = std::get_if<std::vector<std::string>>(&value))
    return json::array_of(*list);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  return json::Value(std::get<std::string>(value));
}

json::Array fields_view(const std::vector<interaction::Field>& fields) {
  json::Array views;
  for (const interaction::Field& field : fields) {
    json::Object view{{"name", field.name},
                      {"label", field.label},
                      {"description", field.description},
                      {"hint", interaction::hint_for(field)},
                      {"kind", interaction::name_of(field.kind)},
                      {"required", field.required},
                      {"secret", field.secret}};
    json::Array options;
    for (const auto& option : field.options) {
      options.push_back(json::Object{{"value", option.value}, {"label", option.label}});
    }
    if (!options.empty()) view["options"] = std::move(options);
    if (field.initial) view["default"] = value_view(*field.initial);
    views.push_back(std::move(view));
  }
  return views;
}

json::Object link_view(const interaction::Interaction& interaction) {
  const interaction::LinkSubject& subject = *interaction.link();
  const link::Judgement& link = subject.link;
  json::Array warnings;
  for (const link::Finding& finding : link.findings) {
    warnings.push_back(json::Object{
        {"rule", finding.rule}, {"message", finding.message}, {"strong", finding.strong}});
  }
  json::Object view{{"url", link.url.text}, {"host", link.url.host}, {"domain", link.domain}};
  view["warnings"] = std::move(warnings);
  if (const std::string_view origin = origin_sentence(subject.origin); !origin.empty())
    view["origin"] = origin;
  if (!subject.device_code.empty()) view["deviceCode"] = subject.device_code.str();
  if (interaction.takes_paste) view["takesPaste"] = true;
  if (interaction.is_browser_elsewhere) view["copyFirst"] = true;
  return view;
}

json::Object progress_view(const interaction::Progress& progress) {
  json::Object view;
  if (progress.fraction) view["fraction"] = *progress.fraction;
  if (!progress.message.empty()) view["message"] = progress.message.str();
  return view;
}

std::string_view scope_name(config::Entry::Scope scope) {
  if (scope == config::Entry::Scope::built_in) return "builtIn";
  return scope == config::Entry::Scope::user ? "user" : "workspace";
}

std::string_view sign_in_name(oauth::Account::Status status) {
  if (status == oauth::Account::Status::signing_in) return "signingIn";
  return status == oauth::Account::Status::signed_in ? "signedIn" : "signedOut";
}

json::Object server_view(const config::Entry& entry, const broker::ServerStatus& status) {
  json::Object view{{"name", entry.name},
                    {"label", safe_text(entry.name, longest_label)},
                    {"summary", entry.summary},
                    {"file", valid_utf8(entry.file)},
                    {"scope", scope_name(entry.scope)},
                    {"remote", entry.is_remote},
                    {"state", broker::name_of(status.state)}};
  if (status.info) view["revision"] = status.info->revision;
  if (status.sign_in != oauth::Account::Status::unknown)
    view["signIn"] = sign_in_name(status.sign_in);
  if (!status.error.empty()) view["error"] = status.error.str();
  return view;
}

/// A prompt's arguments as a JSON Schema, so that one form serves tools and prompts.
json::OwnedText schema_of_prompt(json::Text prompt) {
  std::vector<json::NamedValue> properties;
  std::vector<json::OwnedText> required;
  for (const json::Text argument : json::elements(json::member(prompt, "arguments"))) {
    const json::Text name = json::member(argument, "name");
    if (!json::is_string(name)) continue;
    properties.emplace_back(
        *json::as_string(name),
        (json::object_of({{"type", R"("string")"},
                          {"title", json::member(argument, "title")},
                          {"description", json::member(argument, "description")}})));
    if (json::member(argument, "required") == "true") required.emplace_back(name);
  }
  return json::object_of({{"type", R"("object")"},
                          {"properties", json::object_of_members(properties)},
                          {"required", json::list_of(required)}});
}

json::Object item_view(const broker::ListKind& kind, json::Text item) {
  const auto text_of = [item](std::string_view name) {
    return json::string_member(item, name).value_or("");
  };
  json::OwnedText schema(json::member(item, "inputSchema"));
  if (kind.method == broker::prompts.method) schema = schema_of_prompt(item);
  if (!json::is_object(schema)) schema = R"({"type":"object"})";

  const std::string name = text_of(kind.method == broker::resources.method ? "uri" : "name");
  const std::string label = text_of("name");
  const std::string description = text_of("description");
  json::Object view{
      {"name", name},
      {"label", safe_text(label.empty() ? name : label, longest_label)},
      {"description", safe_text(description.empty() ? text_of("title") : description)},
      {"schema", valid_utf8(schema)},
      {"template", valid_utf8(mcp::arguments_template(schema))}};
  view["fields"] = fields_view(mcp::read_input_schema(schema));
  return view;
}

}  // namespace

json::OwnedText view_of(const interaction::Interaction& interaction) {
  json::Object view{{"id", interaction.id},
                    {"server", safe_text(interaction.question.server, longest_label)},
                    {"kind", kind_of(interaction)},
                    {"state", interaction::name_of(interaction.state)},
                    {"attention", interaction.is_only_listed ? 0 : interaction.attention},
                    {"headline", interaction::headline(interaction)},
                    {"message", interaction.question.message}};
  view["callers"] = json::array_of(interaction.callers);
  if (!interaction.problem.empty()) view["problem"] = interaction.problem.str();
  if (auto progress = progress_view(interaction.progress); !progress.empty()) {
    view["progress"] = std::move(progress);
  }
  if (interaction.link()) view["link"] = link_view(interaction);
  if (const auto* form = interaction.form()) view["fields"] = fields_view(form->fields);
  if (const auto* trust = interaction.trust()) {
    view["trust"] = json::Object{{"file", trust->file}, {"entry", trust->entry}};
  }
  return json::serialize(view);
}

json::OwnedText view_of_servers(broker::Broker& broker) {
  const config::Configuration& configuration = broker.configuration();
  json::Array problems;
  for (const config::FileReport& file : configuration.files()) {
    for (const SafeText& problem : file.problems) problems.emplace_back(problem.str());
  }
  json::Array servers;
  for (const config::Entry& entry : configuration.entries()) {
    servers.push_back(server_view(entry, broker.status(entry)));
  }

  json::Object view;
  view["userFile"] = valid_utf8(configuration.user_file());
  view["problems"] = std::move(problems);
  view["servers"] = std::move(servers);
  return json::serialize(view);
}

json::OwnedText view_of_catalog(const broker::ListKind& kind,
                                const std::vector<json::OwnedText>& items) {
  json::Array views;
  for (const json::Text item : items) views.push_back(item_view(kind, item));
  return json::object_of({{"items", json::serialize(views)}});
}

}  // namespace interlude::editor
