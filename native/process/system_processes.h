#pragma once

#include "core/ports/processes.h"
#include "native/posix/login_path.h"
#include "native/process/alias_folder.h"
#include "native/process/process_groups.h"

namespace interlude::native {

/// The Processes port: finds a server's program, and runs it on three pipes.
class SystemProcesses final : public Processes {
 public:
  SystemProcesses(Loop& loop, Reaper& reaper, Files& files)
      : loop_(loop), files_(files), groups_(loop, reaper), login_path_(loop, groups_) {}

  Result<Aliases> make_aliases(std::span<const std::string> names) override;
  Handle spawn(Command command, Events events) override;

  /// Before our exit: drop every Process, call this, and turn the loop until `all_gone`.
  void wind_down() { login_path_.abandon(); }
  bool all_gone() const { return groups_.empty(); }

 private:
  Result<std::unique_ptr<Process>> start(const Result<Command>& resolved, const Events& events);

  Loop& loop_;
  Files& files_;
  ProcessGroups groups_;
  LoginPath login_path_;
  std::map<std::string, std::shared_ptr<AliasFolder>> alias_folders_;
};

}  // namespace interlude::native
