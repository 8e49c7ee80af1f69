#include "native/platform/children.h"

#include <filesystem>

#include "native/desktop/system_host.h"
#include "native/posix/process/login_path.h"

namespace interlude::native {
namespace {

/// PATH is cut at colons, and `$BROWSER` at blanks too, and scripts expand it without quotes.
bool survives_in_a_variable(const Path& path) {
  return path.is_absolute() && path.str().find_first_of(" \t\n:%*?[\\'\"") == std::string::npos;
}

/// Within a folder of the user's own, so that nobody else can take its name once it is removed: a
/// program that the server left running still has it on its PATH.
Result<Path> make_alias_folder(Files& files, const Path& parent) {
  if (Result<> made = files.make_private_folder(parent); !made) return made.error();
  const FileCall made(uv_fs_mkdtemp, (parent / concat(alias_folder_prefix, "XXXXXX")).c_str());
  if (!made) return system_failure("make a folder in", parent, made.status);
  return Path(made.path);
}

class PosixChildren final : public Children {
 public:
  PosixChildren(Loop& loop, Files& files)
      : files_(files), reaper_(loop), groups_(loop, reaper_), login_path_(loop, groups_) {}

  Result<int> start(const Command& command, ChildStdio stdio,
                    Callback<void(Exit)> exited) override {
    return groups_.start(command, stdio, std::move(exited));
  }
  void end_gently(int child) override { groups_.end_gently(child); }

  Result<Handle> start_apart(const Command& command, Callback<void(Exit)> exited) override {
    const Result<pid_t> child = launch(command, {});
    if (!child) return child.error();
    return reaper_.watch(*child, std::move(exited));
  }

  Handle login_path(Callback<void(const std::string&)> done) override {
    return login_path_.get(std::move(done));
  }

  Result<Processes::Aliases> make_aliases(std::span<const std::string> names) override {
    const SystemHost host;
    Result<Path> path = Error{};
    for (const Path& parent : {Path(first_variable({"XDG_RUNTIME_DIR"})),
                               host.folder(Host::Folder::temporary), host.state_folder()}) {
      if (!path && survives_in_a_variable(parent)) path = make_alias_folder(files_, parent);
    }
    if (!path) return path.error();

    groups_.cleanup().guard_folder(*path);
    Handle kept([this, folder = path->str()] {
      std::error_code ignored;
      std::filesystem::remove_all(folder, ignored);
      groups_.cleanup().release_folder(folder);
    });
    for (const std::string& name : names) {
      const FileCall link(uv_fs_symlink, host.executable().c_str(), (*path / name).c_str(), 0);
      if (!link) return system_failure("make a link in", *path, link.status);
    }
    return Processes::Aliases{*path, std::move(kept)};
  }

  void wind_down() override { login_path_.abandon(); }
  bool all_gone() const override { return groups_.empty(); }

 private:
  Files& files_;
  Reaper reaper_;
  ProcessGroups groups_;
  LoginPath login_path_;
};

}  // namespace

std::unique_ptr<Children> Children::make(Loop& loop, Files& files) {
  return std::make_unique<PosixChildren>(loop, files);
}

std::vector<Command> system_openers(const std::string& url) {
  uv_utsname_t system{};
  uv_os_uname(&system);
  if (std::string_view(system.sysname) == "Darwin") return {{"/usr/bin/open", {url}}};

  // A container under Docker Desktop has WSL's kernel too, so xdg-open stays on the list.
  if (!first_variable({"WSL_DISTRO_NAME", "WSL_INTEROP"}).empty() ||
      ascii_lower(system.release).find("microsoft") != std::string::npos) {
    // Not cmd.exe or PowerShell, which would read the link as their own syntax.
    const std::vector<std::string> handler = {"url.dll,FileProtocolHandler", url};
    return {{"rundll32.exe", handler},
            {"/mnt/c/Windows/System32/rundll32.exe", handler},
            {"wslview", {url}},
            {"xdg-open", {url}}};
  }
  return {{"xdg-open", {url}}};
}

}  // namespace interlude::native
