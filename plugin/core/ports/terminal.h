#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/handle.h"
#include "core/path.h"
#include "core/result.h"

namespace interlude {

/// The standard streams of a command that a person or a script runs, and the keyboard behind them.
/// It keeps the rules of core/ports.h, but its reads and writes wait, as any command's do. The
/// fronts that speak a protocol on stdio never have one.
class Terminal {
 public:
  enum class Channel { output, messages };  ///< Stdout and stderr.

  /// Ctrl-L. It also arrives by itself when the command resumes after Ctrl-Z.
  static constexpr std::string_view redraw_key = "\f";

  virtual ~Terminal() = default;

  /// Nothing if the channel is a file or a pipe.
  virtual std::optional<size_t> columns(Channel channel) const = 0;
  /// Writes all of it. A reader that has gone away is no failure.
  virtual Result<> write(Channel channel, std::string_view text) = 0;
  /// The whole of a file or a pipe, or of stdin for "-". Fails past `limits::message_bytes`.
  virtual Result<std::string> read_all(const Path& path) = 0;

  /// Whether stdin is a terminal, and not a file or a pipe.
  virtual bool has_typed_input() const = 0;
  /// Whether a person can see the messages and answer them now.
  virtual bool is_attended() const = 0;
  /// While the handle is held, keys arrive as they are typed and are not echoed. `closed` runs
  /// once if the keyboard goes away, or cannot be had.
  virtual Handle take_keyboard(Callback<void(std::string_view)> typed, Callback<void()> closed) = 0;
  /// Drops what has been typed and not yet delivered, and says whether there was any.
  virtual bool discard_typed() = 0;

  /// While the handle is held, Ctrl-C and the other requests to stop come here, each as the exit
  /// status that a shell would report for it.
  virtual Handle on_interrupt(Callback<void(int status)> interrupted) = 0;
};

}  // namespace interlude
