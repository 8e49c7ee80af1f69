#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/limits.h"
#include "core/ports/stream.h"
#include "core/result.h"
#include "rpc/message.h"

namespace interlude::rpc {

/// Cuts a stream of bytes into messages, and wraps messages for it.
class Framing {
 public:
  struct Frame {
    /// Valid until the next call. For an oversized message, only its start.
    std::string_view text;
    /// `limit` for an oversized message, whose rest is skipped; `invalid` for a bad header.
    std::optional<Error> problem;
    /// The end of an oversized message that was already reported, where its id may stand.
    bool is_tail = false;
    /// False also if that is not known.
    bool is_utf8 = false;
  };

  virtual ~Framing() = default;

  /// Takes bytes off the front of `input` up to the end of the next frame. Call it until it gives
  /// nothing, which means that all of `input` was taken.
  virtual std::optional<Frame> next(std::string_view& input) = 0;
  virtual void write(Stream& stream, const Outgoing& message) const = 0;
};

/// MCP's stdio: one message a line. Blank lines are passed over.
std::unique_ptr<Framing> line_framing(size_t limit = limits::message_bytes);

/// LSP's: a Content-Length header, then the message.
std::unique_ptr<Framing> header_framing(size_t limit = limits::message_bytes);

Error message_too_large(size_t limit);

}  // namespace interlude::rpc
