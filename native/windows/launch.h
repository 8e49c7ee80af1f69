#pragma once

#include "native/platform/children.h"
#include "native/windows/win32.h"

namespace interlude::native {

/// Runs `command.program`, which is a path, so that it reads back each argument as it was given.
/// It inherits no other handle of ours, and is in `job`, if there is one, before it begins.
Result<Owned> launch(Command command, ChildStdio stdio, DWORD flags, HANDLE job = nullptr);

/// A program in Windows' own folder, wherever PATH leads.
Path system_program(const char* name);

}  // namespace interlude::native
