#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include <uv.h>

namespace interlude::native {

/// An optional library, loaded when it is first needed and never unloaded. Linking to it instead
/// would cost every start ten milliseconds, and fail where it is not installed.
class SharedLibrary {
 public:
  /// Takes the first of these that loads.
  explicit SharedLibrary(std::initializer_list<const char*> names) : names_(names) {}

  template <typename Function>
  Function* find(const char* name) {
    void* symbol = nullptr;
    for (const char* file : std::exchange(names_, {})) {
      if (!is_loaded_) is_loaded_ = uv_dlopen(file, &library_) == 0;
      if (!is_loaded_) uv_dlclose(&library_);
    }
    complete_ = complete_ && is_loaded_ && uv_dlsym(&library_, name, &symbol) == 0;
    return reinterpret_cast<Function*>(symbol);
  }

  /// Every function that was asked for is there.
  bool complete() const { return complete_; }

 private:
  std::vector<const char*> names_;
  uv_lib_t library_{};
  bool is_loaded_ = false;
  bool complete_ = true;
};

}  // namespace interlude::native

/// Declares a member that points to `function` in the member `library`, with its header's type.
#ifdef INTERLUDE_LINKS_OPTIONAL_LIBRARIES
#define INTERLUDE_IMPORT(member, function) decltype(&::function) const member = &::function
#else
#define INTERLUDE_IMPORT(member, function) \
  decltype(&::function) const member = library.find<decltype(::function)>(#function)
#endif
