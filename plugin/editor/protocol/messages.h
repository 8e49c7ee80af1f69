#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "broker/status.h"
#include "config/entry.h"
#include "interaction/actions.h"

// These enumerators and members are the protocol's words. One that is not listed is never sent.
// clang-format off
namespace interlude::interaction {
BOOST_DESCRIBE_ENUM(State, queued, asking, opening, waiting,
                    completed, declined, withdrawn, expired, unavailable)
BOOST_DESCRIBE_ENUM(Choice, open, copy, copy_code, submit, trust, decline, dismiss,
                    retry, reopen, paste, cancel)
BOOST_DESCRIBE_ENUM(Field::Kind, text, number, integer, boolean, choice, choices, json)
BOOST_DESCRIBE_STRUCT(Field::Option, (), (value, label))
BOOST_DESCRIBE_STRUCT(Action, (), (choice, label, keys, is_yes))
}  // namespace interlude::interaction
namespace interlude::config {
BOOST_DESCRIBE_ENUM(Entry::Scope, user, workspace, built_in)
BOOST_DESCRIBE_STRUCT(Approval, (), (file, server))
}  // namespace interlude::config
namespace interlude::broker {
BOOST_DESCRIBE_ENUM(ServerStatus::State, stopped, starting, running, failed, disabled, untrusted)
}  // namespace interlude::broker
namespace interlude::oauth {
BOOST_DESCRIBE_ENUM(Account::Status, signed_out, signing_in, signed_in)
}  // namespace interlude::oauth
// clang-format on

/// The editors' messages. docs/protocol.md explains each member, and a test holds that page and
/// both adapters to these structs. On the wire, names are in camelCase.
namespace interlude::editor::protocol {

/// Rises only with a change that an older adapter cannot work with.
inline constexpr uint64_t version = 1;

/// The params of a request that takes none.
struct Nothing {};
BOOST_DESCRIBE_STRUCT(Nothing, (), ())

/// A string or a number.
struct Token {
  json::OwnedText json;
};

BOOST_DEFINE_ENUM_CLASS(InteractionKind, link, sign_in, form, trust)
BOOST_DEFINE_ENUM_CLASS(ServerAction, start, restart, stop, sign_in, sign_out, forget_inputs,
                        remove)
BOOST_DEFINE_ENUM_CLASS(ItemKind, tools, resources, prompts)
BOOST_DEFINE_ENUM_CLASS(Format, txt, json, png, jpg, gif, webp)

// Starting.
struct AdapterCapability {
  uint64_t protocol{};
  std::optional<bool> forms;
  std::optional<bool> remote;
  std::optional<bool> restricted;
  std::optional<bool> copies_links;
};
BOOST_DESCRIBE_STRUCT(AdapterCapability, (), (protocol, forms, remote, restricted, copies_links))

struct BackendCapability {
  uint64_t protocol{};
  std::optional<Path> socket;
};
BOOST_DESCRIBE_STRUCT(BackendCapability, (), (protocol, socket))

struct RestrictedParams {
  bool restricted{};
};
BOOST_DESCRIBE_STRUCT(RestrictedParams, (), (restricted))

// Calling a server.
struct RequestParams {
  std::string server;
  std::string method;
  std::optional<json::Text> params;
  std::optional<Token> work_done_token;
};
BOOST_DESCRIBE_STRUCT(RequestParams, (), (server, method, params, work_done_token))

struct TextRequestParams {
  std::string server;
  std::string method;
  std::optional<std::string> params;
  std::optional<Token> work_done_token;
};
BOOST_DESCRIBE_STRUCT(TextRequestParams, (), (server, method, params, work_done_token))

struct TextOutcome {
  std::optional<std::string> result;
  std::optional<std::string> indented;
  std::optional<std::string> error;
  std::optional<SafeText> message;
  std::optional<std::string> decodable;
};
BOOST_DESCRIBE_STRUCT(TextOutcome, (), (result, indented, error, message, decodable))

struct ServerNotification {
  std::string server;
  std::string method;
  std::string params;
};
BOOST_DESCRIBE_STRUCT(ServerNotification, (), (server, method, params))

// Questions.
struct Warning {
  SafeText rule;
  SafeText message;
  bool strong{};
};
BOOST_DESCRIBE_STRUCT(Warning, (), (rule, message, strong))

struct Link {
  SafeText url;
  SafeText host;
  SafeText domain;
  std::vector<Warning> warnings;
  std::optional<SafeText> device_code;
};
BOOST_DESCRIBE_STRUCT(Link, (), (url, host, domain, warnings, device_code))

struct Progress {
  std::optional<double> fraction;
  std::optional<SafeText> message;
};
BOOST_DESCRIBE_STRUCT(Progress, (), (fraction, message))

struct Trust {
  SafeText file;
  SafeText entry;
};
BOOST_DESCRIBE_STRUCT(Trust, (), (file, entry))

struct Field {
  std::string name;
  SafeText label;
  SafeText description;
  SafeText hint;
  interaction::Field::Kind kind{};
  bool required{};
  bool secret{};
  std::optional<std::vector<interaction::Field::Option>> options;
  std::optional<interaction::FieldValue> default_;
};
BOOST_DESCRIBE_STRUCT(Field, (),
                      (name, label, description, hint, kind, required, secret, options, default_))

struct Interaction {
  uint64_t id{};
  SafeText server;
  InteractionKind kind{};
  interaction::State state{};
  uint64_t attention{};
  SafeText headline;
  SafeText title;
  std::vector<SafeText> notes;
  std::vector<SafeText> callers;
  std::optional<SafeText> problem;
  std::optional<SafeText> attribution;
  SafeText message;
  std::vector<SafeText> lines;
  std::vector<interaction::Action> actions;
  std::optional<Link> link;
  std::optional<Progress> progress;
  std::optional<std::vector<Field>> fields;
  std::optional<Trust> trust;
};
BOOST_DESCRIBE_STRUCT(Interaction, (),
                      (id, server, kind, state, attention, headline, title, notes, callers, problem,
                       attribution, message, lines, actions, link, progress, fields, trust))

struct AnswerParams {
  uint64_t id{};
  interaction::Choice choice{};
  std::optional<interaction::FormValues> values;
  std::optional<std::string> address;
};
BOOST_DESCRIBE_STRUCT(AnswerParams, (), (id, choice, values, address))

struct CheckFormParams {
  std::optional<uint64_t> id;
  std::optional<std::string> schema;
  std::optional<interaction::FormValues> values;
};
BOOST_DESCRIBE_STRUCT(CheckFormParams, (), (id, schema, values))

struct CheckedForm {
  std::map<std::string, SafeText> problems;
  std::string json;
};
BOOST_DESCRIBE_STRUCT(CheckedForm, (), (problems, json))

struct ExecuteCommandParams {
  std::string command;
  std::optional<std::vector<uint64_t>> arguments;
};
BOOST_DESCRIBE_STRUCT(ExecuteCommandParams, (), (command, arguments))

// Running an item.
struct CatalogParams {
  std::string server;
  ItemKind kind{};
  std::optional<bool> templates;
};
BOOST_DESCRIBE_STRUCT(CatalogParams, (), (server, kind, templates))

struct Item {
  std::string name;
  SafeText label;
  SafeText description;
  std::string schema;
  std::vector<Field> fields;
  std::string template_;
};
BOOST_DESCRIBE_STRUCT(Item, (), (name, label, description, schema, fields, template_))

struct Catalog {
  std::vector<Item> items;
};
BOOST_DESCRIBE_STRUCT(Catalog, (), (items))

struct RunParams {
  std::string server;
  ItemKind kind{};
  std::string name;
  std::optional<std::string> arguments;
  std::optional<Token> work_done_token;
};
BOOST_DESCRIBE_STRUCT(RunParams, (), (server, kind, name, arguments, work_done_token))

struct Part {
  Format format{};
  std::string text;
  std::optional<std::string> base64;
};
BOOST_DESCRIBE_STRUCT(Part, (), (format, text, base64))

struct Rendering {
  std::vector<Part> parts;
  std::string json;
  std::optional<SafeText> problem;
};
BOOST_DESCRIBE_STRUCT(Rendering, (), (parts, json, problem))

struct HistoryEntry {
  uint64_t time{};
  SafeText server;
  SafeText name;
  SafeText detail;
  std::optional<uint64_t> result;
};
BOOST_DESCRIBE_STRUCT(HistoryEntry, (), (time, server, name, detail, result))

struct History {
  std::vector<HistoryEntry> entries;
};
BOOST_DESCRIBE_STRUCT(History, (), (entries))

struct ResultParams {
  uint64_t id{};
};
BOOST_DESCRIBE_STRUCT(ResultParams, (), (id))

struct Demo {
  std::string server;
  std::string tool;
};
BOOST_DESCRIBE_STRUCT(Demo, (), (server, tool))

// Managing servers.
struct Server {
  std::string name;
  SafeText label;
  SafeText summary;
  Path file;
  config::Entry::Scope scope{};
  bool remote{};
  broker::ServerStatus::State state{};
  std::optional<SafeText> revision;
  std::optional<oauth::Account::Status> sign_in;
  std::optional<SafeText> error;
  std::vector<ServerAction> actions;
};
BOOST_DESCRIBE_STRUCT(Server, (),
                      (name, label, summary, file, scope, remote, state, revision, sign_in, error,
                       actions))

struct Servers {
  Path user_file;
  std::vector<SafeText> problems;
  std::vector<Server> servers;
};
BOOST_DESCRIBE_STRUCT(Servers, (), (user_file, problems, servers))

struct ControlParams {
  std::string server;
  ServerAction action{};
};
BOOST_DESCRIBE_STRUCT(ControlParams, (), (server, action))

struct LogParams {
  std::string server;
};
BOOST_DESCRIBE_STRUCT(LogParams, (), (server))

struct Log {
  std::vector<SafeText> lines;
};
BOOST_DESCRIBE_STRUCT(Log, (), (lines))

struct AddServerParams {
  std::string name;
  std::string target;
};
BOOST_DESCRIBE_STRUCT(AddServerParams, (), (name, target))

struct ImportSource {
  SafeText tool;
  Path file;
  std::vector<std::string> servers;
};
BOOST_DESCRIBE_STRUCT(ImportSource, (), (tool, file, servers))

struct Importable {
  std::vector<ImportSource> sources;
};
BOOST_DESCRIBE_STRUCT(Importable, (), (sources))

struct ImportParams {
  Path file;
  std::vector<std::string> servers;
};
BOOST_DESCRIBE_STRUCT(ImportParams, (), (file, servers))

struct Approvals {
  std::vector<config::Approval> approvals;
};
BOOST_DESCRIBE_STRUCT(Approvals, (), (approvals))

}  // namespace interlude::editor::protocol
