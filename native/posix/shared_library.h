#pragma once

#include <initializer_list>

#include <dlfcn.h>

namespace interlude::native {

/// An optional library, loaded when it is first needed and never unloaded. Linking to it instead
/// would cost every start ten milliseconds, and fail where it is not installed.
class SharedLibrary {
 public:
  /// Takes the first of these that loads.
  explicit SharedLibrary(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (library_ == nullptr) library_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    }
  }

  template <typename Function>
  Function* find(const char* name) {
    void* symbol = library_ == nullptr ? nullptr : dlsym(library_, name);
    complete_ = complete_ && symbol != nullptr;
    return reinterpret_cast<Function*>(symbol);
  }

  /// Every function that was asked for is there.
  bool complete() const { return complete_; }

 private:
  void* library_ = nullptr;
  bool complete_ = true;
};

}  // namespace interlude::native

/// Declares a member that points to `function` in the member `library`, with its header's type.
#define INTERLUDE_IMPORT(member, function) \
  decltype(&::function) const member = library.find<decltype(::function)>(#function)
