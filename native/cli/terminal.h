#pragma once

#include <memory>

#include "core/path.h"
#include "core/ports/terminal.h"
#include "native/runtime.h"

namespace interlude::native {

class Keyboard;

/// The Terminal port on our own standard streams. The person is whoever sits at stderr's terminal.
class SystemTerminal final : public Terminal {
 public:
  explicit SystemTerminal(Runtime& runtime) : runtime_(runtime) {}

  std::optional<size_t> columns(Channel channel) const override;
  Result<> write(Channel channel, std::string_view text) override;
  Result<std::string> read_all(const Path& path) override;
  bool has_typed_input() const override;
  bool is_attended() const override;
  Handle take_keyboard(Callback<void(std::string_view)> typed, Callback<void()> closed) override;
  bool discard_typed() override;
  Handle on_interrupt(Callback<void(int status)> interrupted) override;

 private:
  Runtime& runtime_;
  std::weak_ptr<Keyboard> keyboard_;
};

}  // namespace interlude::native
