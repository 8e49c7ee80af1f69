#include "setup/plan.h"

#include <set>

#include "config/edit/user_file.h"
#include "config/parse/wrapping.h"
#include "core/errors.h"
#include "core/text/text.h"
#include "setup/stable_program_path.h"
#include "setup/wrap.h"

namespace interlude::setup {
namespace {

using Action = EntryPlan::Action;
using Keys = std::vector<std::string>;

constexpr const char* cannot_be_edited = "it is written in a way that setup cannot change safely";

/// The way to each entry. Claude Code keeps the user's own for one project under `projects`.
std::vector<Keys> entries_in(json::Text root, const Agent& agent) {
  std::vector<Keys> entries;
  const auto add_each = [&](json::Text section, const Keys& way) {
    for (const auto& [name, entry] :
         config::named_values(json::member(section, agent.servers_key))) {
      if (!json::is_object(entry)) continue;
      Keys& keys = entries.emplace_back(way);
      keys.insert(keys.end(), {agent.servers_key, name});
    }
  };
  add_each(root, {});
  if (!agent.is(config::tools::claude_code)) return entries;
  for (const auto& [folder, project] : config::named_values(json::member(root, "projects"))) {
    add_each(project, {"projects", folder});
  }
  return entries;
}

/// A server's arguments may hold secrets, and a model may be reading.
SafeText command_summary(const std::vector<std::string>& words) {
  if (words.empty()) return "";
  const std::string_view program =
      std::string_view(words.front()).substr(0, words.front().find(' '));
  const bool is_whole = words.size() == 1 && program == words.front();
  return concat(safe_text(Path(program.substr(0, program.find('='))).name()), is_whole ? "" : " …");
}

SafeText wrapper_summary(const std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  const SafeText own =
      concat("interlude ", safe_text(join(std::span(words.begin() + 1, dashes), " ")));
  return dashes == words.end() ? own
                               : concat(own, " -- ", command_summary({dashes + 1, words.end()}));
}

std::string key_in_originals(const FilePlan& file, const EntryPlan& entry) {
  return concat(file.path, '\n', entry.project, '\n', entry.name);
}

struct FilePlanner {
  void plan_entries(bool undoes, const Originals& originals) {
    for (const Keys& keys : entries_in(document.root(), context.agent)) {
      EntryPlan entry{.name = keys.back(), .project = keys.size() > 2 ? keys[1] : ""};
      auto [editor, span] = editor_for(keys);
      const auto wrapping = config::read_wrapping(words_of(editor.entry(), context.agent));
      if (undoes && !wrapping) continue;

      const auto known = originals.find(key_in_originals(plan, entry));
      if (known != originals.end()) entry.original = known->second;
      const Result<> planned = undoes     ? plan_unwrap(editor, entry)
                               : wrapping ? plan_repair(editor, entry)
                                          : plan_wrap(editor, entry);
      if (!planned || editor.has_failed() ||
          (entry.is_changed() && !document.replace(span, editor.text()))) {
        entry.action = Action::leave;
        entry.detail = planned ? cannot_be_edited : planned.error().message;
      }
      plan.entries.push_back(std::move(entry));
    }
    plan.bytes_after = document.bytes();
  }

  /// Each change reads its text anew, so a JSON entry is cut out of a file that may be megabytes.
  std::pair<EntryEditor, config::Span> editor_for(const Keys& keys) const {
    if (!document.is_toml()) {
      const json::Text entry = config::value_at(document.root(), keys);
      const config::Span span = document.span_of(entry);
      const std::string_view text =
          std::string_view(document.text()).substr(span.begin, entry.size());
      if (auto part = config::Document::parse(plan.path, text))
        return {EntryEditor(std::move(*part), {}), span};
    }
    return {EntryEditor(document, keys), {0, document.text().size()}};
  }

  Result<> plan_wrap(EntryEditor& editor, EntryPlan& entry) const {
    const EntryEditor before = editor;
    const Result<Original> original = wrap(editor, entry.name, context);
    if (!original) return original.error();

    // Nothing is wrapped that an undo would not give back.
    EntryEditor undone = editor;
    if (!unwrap(undone, context.agent, *original) || undone.has_failed() ||
        config::canonical(undone.entry()) != config::canonical(before.entry())) {
      return invalid(cannot_be_edited);
    }
    const std::vector<std::string> words = words_of(editor.entry(), context.agent);
    if (context.rules.tell_apart(entry.name, before.entry(), words)) {
      return invalid("a rule of ", context.agent.name,
                     "'s allows or denies servers by their command or URL");
    }
    entry.action = Action::wrap;
    entry.is_remote = !before.has("command");
    entry.detail = wrapper_summary(words);
    if (original->was_given_limit) {
      entry.detail += concat(", with ", context.agent.limit_key, " = ", raised_limit_seconds);
    }
    entry.original = *original;
    return {};
  }

  Result<> plan_unwrap(EntryEditor& editor, EntryPlan& entry) const {
    if (Result<> done = unwrap(editor, context.agent, entry.original); !done) return done;
    entry.action = Action::unwrap;
    entry.is_remote = !editor.has("command");
    entry.detail =
        entry.is_remote ? "its URL" : command_summary(words_of(editor.entry(), context.agent));
    return {};
  }

  Result<> plan_repair(EntryEditor& editor, EntryPlan& entry) const {
    const Path program(words_of(editor.entry(), context.agent).front());
    entry.action = Action::keep;
    entry.detail = "it is wrapped already";
    if (!program.is_absolute() || context.ports.files.status(program)) return {};

    entry.action = Action::repair;
    entry.detail = concat(safe_text(program), " is gone");
    const std::string value = json::quote(context.program);
    if (context.agent.has_command_list) {
      editor.drop_first("command", 1);
      editor.prepend("command", {&value, 1});
    } else {
      editor.set("command", value);
    }
    return {};
  }

  config::Document document;
  const WrapContext& context;
  FilePlan& plan;
};

/// Reads one of an agent's files, and works out what it would become.
FilePlan plan_file(const Path& path, WrapContext context, bool undoes, const Originals& originals) {
  FilePlan plan{.agent = context.agent.name, .path = path};
  const auto refuse = [&plan](const Error& error) {
    plan.problem =
        concat(error.message, error.message.ends_with('.') ? "" : ".", " It was not written.");
    return plan;
  };
  Files& files = context.ports.files;
  const auto bytes = files.read(path);
  if (!bytes) return refuse(bytes.error());
  plan.bytes_before = plan.bytes_after = bytes->value_or("");
  Result<config::Document> document = config::Document::parse(path, plan.bytes_before);
  if (!document) return refuse(document.error());
  if (document->bytes() != plan.bytes_before) return refuse(invalid("Its encoding is damaged."));

  const Result<AgentRules> rules =
      undoes ? AgentRules() : AgentRules::read(context.ports, context.agent, document->root());
  if (!rules) return refuse(rules.error());
  context.rules = *rules;
  FilePlanner{std::move(*document), context, plan}.plan_entries(undoes, originals);
  if (plan.has_change())
    plan.problem = config::obstacle_to_writing(files.status(path).value_or(FileStatus()));
  return plan;
}

/// People type an agent's name as they type its command, or as it is spelt on its website.
std::string usual_id(std::string_view typed) {
  std::string id = ascii_lower(typed);
  std::ranges::replace(id, ' ', '-');
  if (id == "claude") return "claude-code";
  return id == "gemini-cli" ? "gemini" : id;
}

Result<> write_file(Ports ports, const Plan& plan, const FilePlan& file) {
  if (!plan.undoes) {
    if (Result<> provided = provide_program(ports, plan.program); !provided) return provided;
  }
  const auto bytes = ports.files.read(file.path);
  if (!bytes) return bytes.error();
  if (*bytes != file.bytes_before) {
    return unavailable("it has changed since it was read; run this again");
  }
  return ports.files.write(file.path, file.bytes_after);
}

}  // namespace

Result<Plan> make_plan(Ports ports, const Request& request) {
  std::vector<SafeText> ids;
  for (const Agent& agent : agents()) ids.emplace_back(agent.id);
  std::set<std::string> wanted;
  for (const std::string& typed : request.agents) {
    const std::string& id = *wanted.insert(usual_id(typed)).first;
    if (std::ranges::count(ids, id, &SafeText::str) > 0) continue;
    return invalid("There is no agent ", quoted_name(id), ". Setup knows ", join(ids, ", "), '.');
  }

  Plan plan{.program = stable_program_path(ports), .undoes = request.undoes};
  const Originals originals = read_originals(ports);
  std::set<Path> seen;
  for (const Agent& agent : agents()) {
    if (!wanted.empty() && !wanted.contains(agent.id)) continue;
    for (const auto& [tool, path] : config::known_files(ports.host)) {
      if (tool != agent.name || !ports.files.status(path)) continue;
      // People link one agent's file to another's.
      if (!seen.insert(ports.files.canonical(path)).second) continue;
      FilePlan file = plan_file(path, {ports, agent, plan.program, request.allow_hosts},
                                request.undoes, originals);
      if (file.problem || !file.entries.empty()) plan.files.push_back(std::move(file));
    }
  }
  return plan;
}

void carry_out(Ports ports, Plan& plan) {
  Originals originals = read_originals(ports);
  for (FilePlan& file : plan.files) {
    if (!file.has_change()) continue;
    if (const Result<> written = write_file(ports, plan, file); !written) {
      file.problem = concat("It was not written: ", written.error().message, '.');
      continue;
    }
    file.is_written = true;
    for (const EntryPlan& entry : file.entries) {
      if (entry.action == Action::wrap) originals[key_in_originals(file, entry)] = entry.original;
      if (entry.action == Action::unwrap) originals.erase(key_in_originals(file, entry));
    }
    if (const Result<> kept = write_originals(ports, originals); !kept && !plan.undoes) {
      ports.host.log(
          concat("An undo will give back the same servers, but maybe not the same bytes: ",
                 kept.error().message, '.'));
    }
  }
}

}  // namespace interlude::setup
