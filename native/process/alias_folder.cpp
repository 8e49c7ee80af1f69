#include "native/process/alias_folder.h"

#include <filesystem>

#include <uv.h>

#include "core/path.h"
#include "native/desktop/system_host.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

constexpr std::string_view alias_folder_prefix = "interlude-opener-";

/// PATH is cut at colons, and `$BROWSER` at blanks too, and scripts expand it without quotes.
bool survives_in_a_variable(std::string_view path) {
  return path.starts_with('/') && path.find_first_of(" \t\n:%*?[\\'\"") == path.npos;
}

/// Within a folder of the user's own, so that nobody else can take its name once it is removed: a
/// program that the server left running still has it on its PATH.
Result<std::string> make_temporary_folder(Files& files, const Path& parent) {
  if (Result<> made = files.make_private_folder(parent); !made) return made.error();
  const std::string pattern = concat(parent, '/', alias_folder_prefix, "XXXXXX");
  uv_fs_t request{};
  const int status = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
  const Handle cleanup([&request] { uv_fs_req_cleanup(&request); });
  if (status < 0) return system_failure("make a folder in", parent, -status);
  return std::string(request.path);
}

}  // namespace

Result<std::shared_ptr<AliasFolder>> AliasFolder::make(Files& files, CleanupProcess& cleanup,
                                                       std::span<const std::string> names) {
  const SystemHost host;
  Result<std::string> path = Error{};
  for (const Path& parent :
       {Path(first_variable({"XDG_RUNTIME_DIR"})), host.fallback_folder(), host.state_folder()}) {
    if (!path && survives_in_a_variable(parent)) path = make_temporary_folder(files, parent);
  }
  if (!path) return path.error();

  auto folder = std::make_shared<AliasFolder>(cleanup, *path);
  for (const std::string& name : names) {
    std::error_code failure;
    std::filesystem::create_symlink(host.executable().str(), (Path(*path) / name).str(), failure);
    if (failure) return system_failure("make a link in", *path, failure.value());
  }
  return folder;
}

bool AliasFolder::is_one(std::string_view path) {
  return Path(path).name().starts_with(alias_folder_prefix);
}

AliasFolder::AliasFolder(CleanupProcess& cleanup, std::string path)
    : cleanup_(cleanup), path_(std::move(path)) {
  cleanup_.guard_folder(path_);
}

AliasFolder::~AliasFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  cleanup_.release_folder(path_);
}

}  // namespace interlude::native
