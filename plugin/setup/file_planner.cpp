#include "setup/file_planner.h"

#include <algorithm>

#include "config/edit/tool_files.h"
#include "config/parse/wrapping.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "setup/agent_rules.h"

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
  if (std::string_view(agent.name) != config::tools::claude_code) return entries;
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

class FilePlanner {
 public:
  FilePlanner(config::Document document, const WrapContext& context, const AgentRules& rules,
              FilePlan& plan)
      : document_(std::move(document)), context_(context), rules_(rules), plan_(plan) {}

  void plan(bool undoes, const Originals& originals) {
    for (const Keys& keys : entries_in(document_.root(), context_.agent)) {
      EntryPlan entry{.name = keys.back(), .project = keys.size() > 2 ? keys[1] : ""};
      const std::string key = concat(plan_.path, '\n', entry.project, '\n', entry.name);
      auto [editor, span] = editor_for(keys);
      const auto wrapping = config::read_wrapping(words_of(editor.entry(), context_.agent));
      if (undoes && !wrapping) continue;

      const auto known = originals.find(key);
      const Result<> planned =
          undoes     ? plan_unwrap(editor, entry, key,
                               known == originals.end() ? Original() : known->second)
          : wrapping ? plan_repair(editor, entry)
                     : plan_wrap(editor, entry, key);
      if (!planned || editor.has_failed() ||
          (entry.is_changed() && !document_.replace(span, editor.text()))) {
        entry.action = Action::leave;
        entry.detail = planned ? cannot_be_edited : planned.error().message;
        plan_.originals.erase(key);
      }
      plan_.entries.push_back(std::move(entry));
    }
    plan_.bytes_after = document_.bytes();
  }

 private:
  /// Each change reads its text anew, so a JSON entry is cut out of a file that may be megabytes.
  std::pair<EntryEditor, config::Span> editor_for(const Keys& keys) const {
    if (!document_.is_toml()) {
      json::Text entry = document_.root();
      for (const std::string& key : keys) entry = json::member(entry, key);
      const config::Span span = document_.span_of(entry);
      const std::string_view text =
          std::string_view(document_.text()).substr(span.begin, entry.size());
      if (auto part = config::Document::parse(plan_.path, text))
        return {EntryEditor(std::move(*part), {}), span};
    }
    return {EntryEditor(document_, keys), {0, document_.text().size()}};
  }

  Result<> plan_wrap(EntryEditor& editor, EntryPlan& entry, const std::string& key) {
    const EntryEditor before = editor;
    const Result<Original> original = wrap(editor, entry.name, context_);
    if (!original) return original.error();

    // Nothing is wrapped that an undo would not give back.
    EntryEditor undone = editor;
    if (!unwrap(undone, context_.agent, *original) || undone.has_failed() ||
        config::canonical(undone.entry()) != config::canonical(before.entry())) {
      return left_alone(cannot_be_edited);
    }
    const std::vector<std::string> words = words_of(editor.entry(), context_.agent);
    if (rules_.tell_apart(entry.name, before.entry(), words)) {
      return left_alone(concat("a rule of ", context_.agent.name,
                               "'s allows or denies servers by their command or URL"));
    }
    entry.action = Action::wrap;
    entry.is_remote = !before.has("command");
    entry.detail = wrapper_summary(words);
    if (original->was_given_limit) {
      entry.detail += concat(", with ", context_.agent.limit_key, " = ", raised_limit_seconds);
    }
    plan_.originals[key] = *original;
    return {};
  }

  Result<> plan_unwrap(EntryEditor& editor, EntryPlan& entry, const std::string& key,
                       const Original& original) {
    if (Result<> unwrapped = unwrap(editor, context_.agent, original); !unwrapped) return unwrapped;
    entry.action = Action::unwrap;
    entry.is_remote = !editor.has("command");
    entry.detail =
        entry.is_remote ? "its URL" : command_summary(words_of(editor.entry(), context_.agent));
    plan_.originals[key] = std::nullopt;
    return {};
  }

  Result<> plan_repair(EntryEditor& editor, EntryPlan& entry) const {
    const Path program(words_of(editor.entry(), context_.agent).front());
    entry.action = Action::keep;
    entry.detail = "it is wrapped already";
    if (!program.is_absolute() || context_.ports.files.status(program)) return {};

    entry.action = Action::repair;
    entry.detail = concat(safe_text(program), " is gone");
    const std::string value = json::quote(context_.program);
    if (context_.agent.has_command_list) {
      editor.drop_first("command", 1);
      editor.prepend("command", {&value, 1});
    } else {
      editor.set("command", value);
    }
    return {};
  }

  config::Document document_;
  const WrapContext& context_;
  const AgentRules& rules_;
  FilePlan& plan_;
};

/// A file is replaced whole, which would go round these.
std::optional<SafeText> obstacle_to_writing(const FileStatus& status) {
  if (!status.is_own) return "It belongs to another user, so it was not written.";
  if (status.is_read_only) return "It is read-only, so it was not written.";
  if (status.has_other_names)
    return "It has a hard link, which writing it would break. Use a symbolic link.";
  return std::nullopt;
}

}  // namespace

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
  if (document->bytes() != plan.bytes_before) return refuse(left_alone("Its encoding is damaged."));

  const Result<AgentRules> rules =
      undoes ? AgentRules() : AgentRules::read(context.ports, context.agent, document->root());
  if (!rules) return refuse(rules.error());
  context.call_limit = rules->call_limit();
  FilePlanner(std::move(*document), context, *rules, plan).plan(undoes, originals);
  if (plan.has_change())
    plan.problem = obstacle_to_writing(files.status(path).value_or(FileStatus()));
  return plan;
}

}  // namespace interlude::setup
