#include "native/loop/pipe_stream.h"

#include <algorithm>
#include <array>
#include <memory>

#include "core/limits.h"
#include "native/platform/descriptors.h"

namespace interlude::native {
namespace {

constexpr size_t usual_pipe_bytes = 64 * limits::kibibyte;

// One for all streams, since each read is delivered before the next begins.
std::array<char, 256 * limits::kibibyte> read_bytes;

uv_buf_t buffer_of(std::string_view bytes) {
  return uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(bytes.size()));
}

/// A larger buffer in the kernel saves most of the context switches of a large message.
void widen(const UvStream& end, std::optional<Handle>& widened) {
  uv_os_fd_t pipe{};
  if (!widened && uv_fileno(end.base(), &pipe) == 0) widened = widen_pipe(pipe);
}

struct Acceptor {
  void accept(int status) {
    UvStream connection =
        socket.base()->type == UV_TCP ? new_tcp_stream(loop) : stream_on(loop, {});
    if (status != 0 || uv_accept(socket.stream(), connection.stream()) != 0) return;
    accepted(std::move(connection));
  }

  Loop& loop;
  UvStream socket;
  Callback<void(UvStream)> accepted;
};

}  // namespace

UvStream stream_on(Loop& loop, Descriptor descriptor) {
  UvStream stream(
      nullptr, [](auto* on, auto* any) { return uv_pipe_init(on, &any->pipe, 0); }, loop.raw());
  if (descriptor && uv_pipe_open(&stream.get()->pipe, descriptor.get()) == 0) descriptor.release();
  return stream;
}

UvStream new_tcp_stream(Loop& loop) {
  return {nullptr, [](auto* on, auto* any) { return uv_tcp_init(on, &any->tcp); }, loop.raw()};
}

Result<Handle> accept_connections(Loop& loop, UvStream bound, std::string_view address,
                                  Callback<void(UvStream)> accepted) {
  auto acceptor = std::make_unique<Acceptor>(Acceptor{loop, std::move(bound), std::move(accepted)});
  acceptor->socket.base()->data = acceptor.get();
  const int status =
      uv_listen(acceptor->socket.stream(), SOMAXCONN, Forward<&Acceptor::accept>::call);
  if (status != 0) return system_failure("listen on", address, status);
  return Handle::owning(std::move(acceptor));
}

/// libuv's until its callback, which may come after the stream is gone.
struct PipeStream::Sending {
  uv_write_t request{};
  std::string bytes;
};

PipeStream::PipeStream(Loop& loop, Descriptor input, Descriptor output)
    : loop_(loop), input_number_(input.get()), writable_(output) {
  const uv_handle_type kind = uv_guess_handle(input.get());
  reads_directly_ = kind == UV_FILE || kind == UV_UNKNOWN_HANDLE;
  input_ = stream_on(loop, std::move(input));
  output_ = stream_on(loop, std::move(output));
  input_.base()->data = output_.base()->data = this;
}

PipeStream::PipeStream(Loop& loop, UvStream socket)
    : loop_(loop), input_(std::move(socket)), is_socket_(true) {
  input_.base()->data = this;
}

PipeStream::~PipeStream() {
  close_output();
}

void PipeStream::start(Events events) {
  events_ = std::move(events);
  update_reading();
}

void PipeStream::set_paused(bool paused) {
  if (std::exchange(paused_, paused) != paused) update_reading();
}

void PipeStream::end_when_empty() {
  reads_directly_ = true;
  update_reading();
}

void PipeStream::update_reading() {
  uv_read_stop(input_.stream());
  next_read_.reset();
  if (paused_ || ended_ || !events_.received) return;
  const auto allocate = [](uv_handle_t*, size_t, uv_buf_t* buffer) {
    *buffer = uv_buf_init(read_bytes.data(), read_bytes.size());
  };
  if (reads_directly_ ||
      uv_read_start(input_.stream(), allocate, Forward<&PipeStream::deliver>::call) != 0) {
    next_read_ = loop_.after({}, [this] { read_directly(); });
  }
}

void PipeStream::read_directly() {
  const int count = read_from(input_number_, read_bytes);
  update_reading();
  deliver(count > 0 ? count : UV_EOF, nullptr);
}

void PipeStream::deliver(ssize_t count, const uv_buf_t* /*buffer*/) {
  if (count > 0) {
    const auto size = static_cast<size_t>(count);
    if (size >= usual_pipe_bytes) widen(input_, wide_input_);
    events_.received({read_bytes.data(), size});
  } else if (count < 0) {
    ended_ = true;
    update_reading();
    const auto self = lifetime_.witness();
    if (events_.ended) events_.ended();
    if (!self.ended() && after_end_) after_end_();
  }
}

void PipeStream::write(std::span<const std::string_view> pieces) {
  size_t skip = backlog_ == 0 && writable_ ? write_at_once(pieces) : 0;
  size_t rest = 0;
  for (const std::string_view piece : pieces) rest += piece.size();
  rest -= skip;
  if (rest == 0 || !writable_) return;

  // Small messages share a string, and so a system call.
  if (waiting_.empty() || waiting_.back().size() + rest > usual_pipe_bytes) {
    waiting_.emplace_back().reserve(rest);
    use_huge_pages(waiting_.back().data(), rest);
  }
  for (const std::string_view piece : pieces) {
    const size_t sent = std::min(skip, piece.size());
    waiting_.back() += piece.substr(sent);
    skip -= sent;
  }
  backlog_ += rest;
  if (sending_bytes_ == 0) send_next();
}

size_t PipeStream::write_at_once(std::span<const std::string_view> pieces) {
  size_t total = 0;
  for (size_t offset = 0; !pieces.empty();) {
    std::array<uv_buf_t, 16> buffers{};
    const size_t count = std::min(pieces.size(), buffers.size());
    for (size_t i = 0; i < count; ++i)
      buffers[i] = buffer_of(pieces[i].substr(i == 0 ? offset : 0));

    const int written = uv_try_write(writer().stream(), buffers.data(), count);
    if (written < 0) {
      writable_ = written == UV_EAGAIN;
      break;
    }
    total += written;
    for (offset += written; !pieces.empty() && offset >= pieces[0].size();) {
      offset -= pieces[0].size();
      pieces = pieces.subspan(1);
    }
    if (offset != 0) widen(writer(), wide_output_);
  }
  return total;
}

void PipeStream::send_next() {
  auto sending = std::make_unique<Sending>(Sending{.bytes = std::move(waiting_.front())});
  waiting_.pop_front();
  sending_bytes_ = sending->bytes.size();
  const uv_buf_t buffer = buffer_of(sending->bytes);
  const auto sent = [](uv_write_t* request, int status) {
    uv_stream_t* stream = request->handle;
    delete static_cast<Sending*>(request->data);
    Forward<&PipeStream::finish_sending>::call(stream, status);
  };
  if (uv_write(&sending->request, writer().stream(), &buffer, 1, sent) != 0) return drop_unsent();
  Sending* const lent = sending.release();
  lent->request.data = lent;
}

void PipeStream::finish_sending(int status) {
  backlog_ -= std::exchange(sending_bytes_, 0);
  if (status != 0) drop_unsent();
  if (!waiting_.empty()) send_next();
  if (backlog_ == 0 && events_.drained) events_.drained();
}

size_t PipeStream::backlog() const {
  if (sending_bytes_ == 0) return backlog_;
  // Not zero before `drained` is told, even if the OS has taken the last byte.
  const size_t unsent = std::max<size_t>(uv_stream_get_write_queue_size(writer().stream()), 1);
  return backlog_ - sending_bytes_ + unsent;
}

void PipeStream::close_output() {
  // On Windows even a small write takes a turn, so last words may not have been offered yet.
  if (!waiting_.empty()) send_next();
  output_ = {};
  drop_unsent();
}

void PipeStream::drop_unsent() {
  writable_ = false;
  waiting_.clear();
  backlog_ = sending_bytes_ = 0;
}

}  // namespace interlude::native
