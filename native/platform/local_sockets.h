#pragma once

#include "core/path.h"
#include "core/ports/listening.h"
#include "native/loop/loop.h"

namespace interlude::native {

class SystemSockets final : public LocalSockets {
 public:
  explicit SystemSockets(Loop& loop) : loop_(loop) {}

  Result<Handle> listen(const Path& path,
                        Callback<void(std::unique_ptr<Stream>)> accepted) override;
  Result<std::unique_ptr<Stream>> connect(const Path& path) override;

 private:
  Loop& loop_;
};

}  // namespace interlude::native
