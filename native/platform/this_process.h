#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ports/host.h"
#include "core/ports/processes.h"
#include "native/files/descriptor.h"

/// Each header of this folder is implemented once in posix/ and once in windows/.
namespace interlude::native {

const Conventions& system_conventions();
Path system_folder(Host::Folder which);
std::vector<Path> system_policy_folders();
std::map<std::string, Path> system_folder_variables();

/// The words of our command line, in UTF-8.
std::vector<std::string> own_arguments(int count, char** arguments);
/// Call it before there is a loop or a second thread. It gives the signals that ask us to stop.
std::vector<int> prepare_process();

/// Never waits. False if the line does not fit.
bool write_to_stderr_if_room(std::string_view line);

struct StandardStreams {
  Descriptor input;
  Descriptor output;
  /// Drop it after the descriptors are closed, to leave the streams as they were found.
  Handle borrowed;
};
/// From now on, whatever else writes to stdout lands on stderr.
StandardStreams take_standard_streams();

/// Returns only in a new process that outlives whoever ran us, and has only a plain login
/// environment. Throws if there can be none. Call it before there is a loop.
///
/// Our command seems to exit when the result is called. Until then stderr still reaches whoever
/// ran it, and no other process gets as far with the same `folder`.
Callback<void()> detach(const Path& folder);

/// Runs the program in our place, and returns only if it cannot.
Error become(Command command);

}  // namespace interlude::native
