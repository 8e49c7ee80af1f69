#pragma once

#include "native/platform/children.h"

namespace interlude::native {

/// The Processes port: finds a server's program, and runs it on three pipes.
class SystemProcesses final : public Processes {
 public:
  SystemProcesses(Loop& loop, Children& children) : loop_(loop), children_(children) {}

  Result<Aliases> make_aliases(std::span<const std::string> names) override;
  Handle spawn(Command command, Events events) override;

 private:
  Result<std::unique_ptr<Process>> start(const Result<Command>& resolved, const Events& events);

  Loop& loop_;
  Children& children_;
  std::map<Path, std::shared_ptr<Handle>> alias_folders_;
};

}  // namespace interlude::native
