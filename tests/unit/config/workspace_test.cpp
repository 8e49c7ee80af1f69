#include "config/workspace.h"

#include "unit/config/backend.h"

namespace interlude::config {
namespace {

std::string workspace_of(const std::string& directory, const std::vector<std::string>& paths) {
  Backend backend;
  backend.host.directory = Path(directory);
  for (const std::string& path : paths) backend.files.put(path, "");
  return find_workspace(backend.files, backend.host);
}

TEST(Workspace, IsTheNearestFolderWithAConfigFileOrGit) {
  EXPECT_EQ(workspace_of("/work/app/src/ui", {"/work/app/.git/HEAD"}), "/work/app");
  EXPECT_EQ(workspace_of("/work/app/src/ui", {"/work/app/.git", "/work/.mcp.json"}), "/work/app");
  EXPECT_EQ(workspace_of("/work/app/src/ui", {"/work/app/.git", "/work/app/src/.vscode/mcp.json"}),
            "/work/app/src");
}

TEST(Workspace, IsTheWorkingDirectoryIfNoneIsFoundBelowTheHomeFolder) {
  EXPECT_EQ(workspace_of("/home/user/notes/may", {"/home/user/.git/HEAD", "/home/.mcp.json"}),
            "/home/user/notes/may");
  EXPECT_EQ(workspace_of("/home/user", {"/home/.mcp.json"}), "/home/user");
  EXPECT_EQ(workspace_of("/work/app", {}), "/work/app");
}

TEST(Workspace, IsNotMarkedByAnotherUser) {
  Backend backend;
  backend.host.directory = "/tmp/mine";
  backend.files.put("/tmp/.git", "");
  backend.files.foreign = {"/tmp/.git"};
  EXPECT_EQ(find_workspace(backend.files, backend.host), "/tmp/mine");
}

}  // namespace
}  // namespace interlude::config
