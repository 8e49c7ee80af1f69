#include "core/path.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude {

Path::Path(std::string_view written) : TypedText(std::string(written)) {
  if (!has_drives) return;
  std::ranges::replace(text_, '\\', '/');
  // VS Code writes a drive's letter in lower case, and Windows in upper.
  if (text_.find(":/") == 1 && text_[0] >= 'a' && text_[0] <= 'z') text_[0] -= 'a' - 'A';
}

size_t Path::root_length() const {
  if (has_drives && text_.starts_with("//")) {
    return std::min(text_.find('/', text_.find('/', 2) + 1), size());  // "//machine/share"
  }
  if (has_drives && text_.find(":/") == 1) return 3;
  return text_.starts_with('/') ? 1 : 0;
}

bool Path::is_absolute() const {
  return root_length() > 0;
}

std::string_view Path::name() const {
  return std::string_view(text_).substr(text_.rfind('/') + 1);
}

Path Path::parent() const {
  const size_t slash = text_.rfind('/');
  if (slash == text_.npos) return ".";
  return Path(text_.substr(0, std::max(slash, root_length())));
}

Path Path::with_ending(std::string_view ending) const {
  return Path(concat(text_, ending));
}

Path Path::without_final_slash() const {
  return Path(text_.substr(0, std::max(text_.find_last_not_of('/') + 1, root_length())));
}

bool Path::is_within(const Path& folder) const {
  const std::string_view start = std::string_view(text_).substr(0, folder.size());
  if (folder.empty() || !(has_drives ? equal_ignoring_case(start, folder) : folder == start))
    return false;
  return size() == folder.size() || folder.text_.ends_with('/') || text_[folder.size()] == '/';
}

Path Path::operator/(std::string_view path) const {
  if (empty() || Path(path).is_absolute()) return Path(path);
  while (path.starts_with("./") || (has_drives && path.starts_with(".\\"))) path.remove_prefix(2);
  if (path == ".") return *this;
  return Path(concat(text_, text_.ends_with('/') ? "" : "/", path));
}

}  // namespace interlude
