#include "native/loop/pipe_stream.h"

#include <algorithm>
#include <array>
#include <memory>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/limits.h"

namespace interlude::native {
namespace {

constexpr size_t usual_pipe_bytes = 64 * limits::kibibyte;
constexpr int wide_pipe_bytes = limits::mebibyte;

// Linux gives a user 64 MiB of pipes, and past that tiny ones to all their programs.
int wide_pipes_left = 8;

// One for all streams, since each read is delivered before the next begins.
uv_buf_t read_buffer() {
  static std::array<char, 256 * limits::kibibyte> bytes;
  return uv_buf_init(bytes.data(), bytes.size());
}

uv_buf_t buffer_of(std::string_view bytes) {
  return uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(bytes.size()));
}

int descriptor_of(const UvHandle<uv_pipe_t>& pipe) {
  int number = -1;
  uv_fileno(pipe.base(), &number);
  return number;
}

/// A block this large is mapped afresh each time, and faulting in its small pages would take longer
/// than sending it.
void reserve_for_sending(std::string& bytes, size_t size) {
  bytes.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr size_t huge_page = 2 * limits::mebibyte;
  void* start = bytes.data();
  if (size >= 16 * limits::mebibyte && std::align(huge_page, huge_page, start, size)) {
    madvise(start, size - size % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

/// libuv's until its callback, which may come after the stream is gone.
struct PipeStream::Sending {
  uv_write_t request{};
  std::string bytes;
};

PipeStream::PipeStream(Loop& loop, Descriptor input, Descriptor output)
    : loop_(loop), writable_(output) {
  const uv_handle_type kind = uv_guess_handle(input.get());
  reads_directly_ = kind == UV_FILE || kind == UV_UNKNOWN_HANDLE;
  input_ = adopt(std::move(input));
  if (output) output_ = adopt(std::move(output));
}

PipeStream::PipeStream(Loop& loop, Descriptor socket)
    : loop_(loop), input_(adopt(std::move(socket))), is_socket_(true) {}

PipeStream::~PipeStream() {
  wide_pipes_left += wide_pipes_;
}

UvHandle<uv_pipe_t> PipeStream::adopt(Descriptor descriptor) {
  UvHandle<uv_pipe_t> pipe(this, uv_pipe_init, loop_.raw(), 0);
  if (uv_pipe_open(pipe.get(), descriptor.get()) == 0) descriptor.release();
  return pipe;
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
  const auto allocate = [](uv_handle_t*, size_t, uv_buf_t* buffer) { *buffer = read_buffer(); };
  if (reads_directly_ ||
      uv_read_start(input_.stream(), allocate, Forward<&PipeStream::deliver>::call) != 0) {
    next_read_ = loop_.after({}, [this] { read_directly(); });
  }
}

void PipeStream::read_directly() {
  const uv_buf_t buffer = read_buffer();
  const ssize_t count = read(descriptor_of(input_), buffer.base, buffer.len);
  update_reading();
  deliver(count > 0 ? count : ssize_t{UV_EOF}, &buffer);
}

void PipeStream::deliver(ssize_t count, const uv_buf_t* buffer) {
  if (count > 0) {
    const auto size = static_cast<size_t>(count);
    if (size >= usual_pipe_bytes) widen(input_, input_widened_);
    events_.received({buffer->base, size});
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
    reserve_for_sending(waiting_.emplace_back(), rest);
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
    if (offset != 0) widen(writer(), output_widened_);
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
  output_ = {};
  drop_unsent();
}

void PipeStream::drop_unsent() {
  writable_ = false;
  waiting_.clear();
  backlog_ = sending_bytes_ = 0;
}

/// A larger buffer in the kernel saves most of the context switches of a large message.
void PipeStream::widen(const UvHandle<uv_pipe_t>& end, bool& widened) {
  if (std::exchange(widened, true)) return;
  const int number = descriptor_of(end);
  setsockopt(number, SOL_SOCKET, SO_SNDBUF, &wide_pipe_bytes, sizeof wide_pipe_bytes);
#ifdef F_SETPIPE_SZ
  if (wide_pipes_left > 0 && fcntl(number, F_SETPIPE_SZ, wide_pipe_bytes) > 0) {
    --wide_pipes_left;
    ++wide_pipes_;
  }
#endif
}

}  // namespace interlude::native
