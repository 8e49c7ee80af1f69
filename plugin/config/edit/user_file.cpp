#include "config/edit/user_file.h"

#include <memory>
#include <span>

#include "config/parse/contents.h"
#include "config/parse/foreign_servers.h"
#include "config/resolve/variables.h"
#include "core/errors.h"
#include "core/text/scanning.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// The first of `names` in the object that `path` leads to from the file's section of servers.
/// Whatever is missing on the way is made.
Result<json::Text> container_in(Document& document, std::span<const Path> path,
                                std::initializer_list<std::string_view> names, json::Text empty) {
  const Result<json::Text> parent =
      path.empty() ? Result<json::Text>(server_section(document.root()))
                   : container_in(document, path.first(path.size() - 1), {path.back()}, "{}");
  if (!parent) return parent.error();
  for (const std::string_view name : names) {
    const json::Text found = json::member(*parent, name);
    if (found.empty()) continue;
    if (found.starts_with(empty.str().front())) return found;
    return invalid(document.place_of(found), ": expected ", safe_text(empty),
                   " here. Nothing was added; correct the file first.");
  }
  document.append(*parent, concat(json::quote(*names.begin()), ": ", empty));
  return container_in(document, path, names, empty);
}

/// An id that the file uses for something else gets a number, or one server would be given
/// another's secret.
Result<> add_inputs(Document& document, Addition& addition) {
  for (const auto& [id, declaration] : addition.inputs) {
    const DeclaredInputs declared = declared_inputs(server_section(document.root()));
    std::string new_id = id;
    const auto renamed = [&, &original = declaration] {
      return json::edited(original, {{"id", json::quote(new_id)}});
    };
    const auto is_taken = [&, &old_id = id] {
      const auto found = declared.find(new_id);
      if (found != declared.end()) return canonical(found->second) != canonical(renamed());
      return new_id != old_id && addition.inputs.contains(new_id);
    };
    for (int number = 2; is_taken(); ++number) new_id = concat(id, '-', number);
    addition.entry = json::OwnedText::unchecked(with_all_replaced(
        addition.entry, concat("${input:", id, '}'), concat("${input:", new_id, '}')));
    if (declared.contains(new_id)) continue;

    const Result<json::Text> inputs = container_in(document, {}, {"inputs"}, "[]");
    if (!inputs) return inputs.error();
    document.append(*inputs, json::indented(renamed()));
  }
  return {};
}

void declare_missing_inputs(const Document& document, Addition& addition) {
  const DeclaredInputs declared = declared_inputs(server_section(document.root()));
  for (const std::string& id : input_ids_in(addition.entry)) {
    if (declared.contains(id)) continue;
    addition.inputs[id] = json::object_of(
        {{"id", json::quote(id)}, {"type", R"("promptString")"}, {"password", "true"}});
  }
}

json::Text existing_entry(const Document& document, const Path& project, const std::string& name) {
  json::Text section = server_section(document.root());
  if (!project.empty()) section = json::member(json::member(section, "projects"), project);
  return value_named(server_entries(section), name);
}

Result<> append_entry(Document& document, const Path& project, const std::string& name,
                      json::Text entry) {
  std::vector<Path> path;
  if (!project.empty()) path = {"projects", project};
  const Result<json::Text> servers = container_in(document, path, {"servers", "mcpServers"}, "{}");
  if (!servers) return servers.error();
  document.append(*servers, concat(json::quote(name), ": ", json::indented(entry)));
  return {};
}

Result<> add_to_document(Document& document, Addition addition) {
  const std::string& name = addition.name;
  if (const json::Text taken = existing_entry(document, addition.project, name); !taken.empty()) {
    return invalid(document.place_of(taken), ": there is a server named ", quoted_name(name),
                   " already. Choose another name.");
  }
  if (addition.declares_inputs) declare_missing_inputs(document, addition);
  if (Result<> added = add_inputs(document, addition); !added) return added;
  for (const Path& project : addition.disabled_in) {
    if (!existing_entry(document, project, name).empty()) continue;
    Result<> added = append_entry(document, project, name, R"({"disabled":true})");
    if (!added) return added;
  }
  return append_entry(document, addition.project, name, addition.entry);
}

/// The member that gives the server of that name, under whichever key. Nothing once none is left.
std::optional<json::Member> member_for(json::Text section, const std::string& name) {
  const json::Text entry = value_named(server_entries(section), name);
  for (const json::Member& outer : json::members(section)) {
    if (outer.value.str().data() == entry.str().data()) return outer;
    for (const json::Member& inner : json::members(outer.value)) {
      if (inner.value.str().data() == entry.str().data()) return inner;
    }
  }
  return std::nullopt;
}

json::Text section_of(const Document& document, const Path& project, const Host& host) {
  const json::Text section = server_section(document.root());
  if (project.empty()) return section;
  for (const auto& [written, own] : named_values(json::member(section, "projects"))) {
    const Result<std::string> folder = Variables{host}.expand_path(written);
    if (folder && Path(*folder) == project) return own;
  }
  return {};
}

Result<> rewrite_with(Files& files, const Path& path, const Edit& edit) {
  const auto bytes = files.read(path);
  if (!bytes) return bytes.error();
  Result<Document> document = Document::parse(path, bytes->value_or(""));
  if (!document) {
    return invalid(document.error().message, " Nothing was changed; correct the file first.");
  }
  if (has_foreign_servers(*document)) {
    return invalid(safe_text(path), " is another tool's file. Change it there.");
  }
  if (const auto obstacle = obstacle_to_writing(files.status(path).value_or(FileStatus()))) {
    return invalid(safe_text(path), ": ", *obstacle);
  }
  if (Result<> edited = edit(*document); !edited) return edited;
  if (Result<> closed = files.make_private(path); !closed) return closed;
  return files.write(path, document->bytes());
}

}  // namespace

std::optional<SafeText> obstacle_to_writing(const FileStatus& status) {
  if (!status.is_own) return "It belongs to another user, so it was not written.";
  if (status.is_read_only) return "It is read-only, so it was not written.";
  if (status.has_other_names)
    return "It has a hard link, which writing it would break. Use a symbolic link.";
  return std::nullopt;
}

Edit adding(std::vector<Addition> additions) {
  return [additions = std::move(additions)](Document& document) -> Result<> {
    for (const Addition& addition : additions) {
      if (Result<> added = add_to_document(document, addition); !added) return added;
    }
    return {};
  };
}

// An earlier entry of the same name would take the place of the one that goes, so all do.
Edit removing(std::string name, Path project, const Host& host) {
  return [name = std::move(name), project = std::move(project), &host](Document& document) {
    while (const auto member = member_for(section_of(document, project, host), name)) {
      document.remove(*member);
    }
    return Result<>();
  };
}

Handle edit_file(Ports ports, const Path& path, Edit edit, Callback<void(Result<>)> done) {
  auto waits = std::make_unique<std::pair<Handle, Handle>>();
  const auto finish = [&waits = *waits, done = std::move(done)](const Result<>& result) {
    waits = std::pair<Handle, Handle>();
    done(result);
  };
  waits->first = ports.clock.after(std::chrono::seconds(10), [finish, path] {
    finish(Error{Reason::timeout, concat("Another Interlude is still writing ", safe_text(path),
                                         ". Nothing was changed; try again.")});
  });
  // Not in the state folder, which may be full or read-only while the file is not.
  waits->second = ports.files.lock(
      ports.host.config_folder() / ".lock", [=, edit = std::move(edit)](const Result<>& locked) {
        finish(locked ? rewrite_with(ports.files, path, edit) : locked);
      });
  return Handle::owning(std::move(waits));
}

}  // namespace interlude::config
