#pragma once

#include <string>
#include <string_view>

#include "core/text/typed_text.h"

namespace interlude {

/// A path in UTF-8, with a slash between its parts on every system. Nothing here looks at the disk.
/// It may hold anything that a file's name may, so it goes through `safe_text` before it is shown.
class Path : public TypedText<std::string> {
 public:
#ifdef _WIN32
  static constexpr bool has_drives = true;
#else
  static constexpr bool has_drives = false;
#endif

  Path() = default;
  Path(const char* text) : TypedText(text) {}
  /// From the way in which this system and its users write one.
  explicit Path(std::string_view written);

  bool is_absolute() const;
  /// It names no folder, as a program that is to be looked for in PATH.
  bool is_bare_name() const { return name().size() == size(); }
  /// Its last part.
  std::string_view name() const;
  /// "." for a bare name. A root is its own parent.
  Path parent() const;
  /// With `ending` added to its name.
  Path with_ending(std::string_view ending) const;
  Path without_final_slash() const;
  /// It is `folder`, or lies somewhere below.
  bool is_within(const Path& folder) const;

  /// `path` as seen from this folder. From no folder, or if it is absolute, it stays as it is.
  Path operator/(std::string_view path) const;

 private:
  size_t root_length() const;
};

}  // namespace interlude
