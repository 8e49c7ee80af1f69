#pragma once

#include "native/loop/pipe_stream.h"

namespace interlude::native {

/// Takes stdin and stdout for the protocol, so that no library can print into it, and leaves them
/// in the mode it found them.
class StandardStreams {
 public:
  explicit StandardStreams(Loop& loop);
  ~StandardStreams();

  Stream& stream() { return stream_; }

 private:
  struct Original {
    explicit Original(int number);
    /// A descriptor that may be made non-blocking.
    Descriptor open_for_loop(int access) const;

    Descriptor descriptor;
    int flags;
  };

  Original input_;
  Original output_;
  PipeStream stream_;
};

}  // namespace interlude::native
