#pragma once

#include <deque>
#include <string>

#include "core/ports/stream.h"
#include "native/files/descriptor.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// On a pipe, a local socket, a terminal or a file.
UvStream stream_on(Loop& loop, Descriptor descriptor);
UvStream new_tcp_stream(Loop& loop);

/// Listens on a bound socket, and hands over each connection until the handle is dropped.
Result<Handle> accept_connections(Loop& loop, UvStream bound, std::string_view address,
                                  Callback<void(UvStream)> accepted);

/// A Stream on pipes, sockets, terminals or files.
class PipeStream final : public Stream {
 public:
  /// Without `output`, what is written is dropped.
  PipeStream(Loop& loop, Descriptor input, Descriptor output);
  PipeStream(Loop& loop, UvStream socket);
  ~PipeStream() override;

  void start(Events events) override;
  void set_paused(bool paused) override;
  void write(std::span<const std::string_view> pieces) override;
  size_t backlog() const override;

  /// Drops what is unsent, and gives the other side its end of file. Not for a socket.
  void close_output();
  /// Ends once nothing is left to read, even if some other process still holds the pipe open.
  void end_when_empty();
  /// Hears of the end after the reader has, whoever that is by then.
  void on_end(Callback<void()> ended) { after_end_ = std::move(ended); }

 private:
  struct Sending;

  const UvStream& writer() const { return is_socket_ ? input_ : output_; }

  void update_reading();
  void read_directly();
  void deliver(ssize_t count, const uv_buf_t* buffer);

  size_t write_at_once(std::span<const std::string_view> pieces);
  void send_next();
  void finish_sending(int status);
  void drop_unsent();

  Loop& loop_;
  Events events_;
  Callback<void()> after_end_;
  UvStream input_;
  UvStream output_;
  bool is_socket_ = false;
  int input_number_ = -1;

  /// Reads each turn, without waiting for readiness. Files have none to wait for.
  bool reads_directly_ = false;
  Handle next_read_;
  bool paused_ = false;
  bool ended_ = false;

  std::deque<std::string> waiting_;
  size_t backlog_ = 0;
  size_t sending_bytes_ = 0;
  bool writable_ = true;

  std::optional<Handle> wide_input_;
  std::optional<Handle> wide_output_;
  Lifetime lifetime_;
};

}  // namespace interlude::native
