// However a stream is cut into reads, each framing finds the same messages in it.
#include "rpc/framing.h"

#include <vector>

#include "core/text/strings.h"
#include "fuzz/fuzz.h"
#include "rpc/event_stream.h"

namespace interlude {
namespace {

/// Small, so that inputs reach it.
constexpr size_t limit = 64;

using Transcript = std::vector<std::string>;

/// Each read has a buffer of its own, so that ASan sees a view that outlives one.
template <typename Read>
void in_reads_of(size_t size, std::string_view stream, Read read) {
  for (size_t at = 0; at < stream.size(); at += size) {
    const std::string_view part = stream.substr(at, size);
    const std::vector<char> buffer(part.begin(), part.end());
    std::string_view input(buffer.data(), buffer.size());
    read(input);
  }
}

Transcript frames(rpc::Framing& framing, std::string_view stream, size_t size) {
  Transcript seen;
  in_reads_of(size, stream, [&](std::string_view& input) {
    while (const auto frame = framing.next(input)) {
      const std::string text(frame->text);
      // How much of an oversized message is kept does depend on the reads.
      if (frame->is_tail) continue;
      require(frame->problem || text.size() <= limit, "a message is within the limit");
      seen.push_back(frame->problem ? concat('!', name_of(frame->problem->reason)) : '=' + text);
    }
    require(input.empty(), "a framing takes all of its input");
  });
  return seen;
}

Transcript events(std::string_view stream, size_t size) {
  Transcript seen;
  rpc::EventStream reader(limit);
  in_reads_of(size, stream, [&](std::string_view& input) {
    while (const auto event = reader.next(input)) {
      require(event->data.size() <= limit, "an event is within the limit");
      seen.push_back(concat(event->type, '\n', reader.last_id().value_or(""), '\n', event->data));
    }
  });
  seen.push_back(concat(reader.overflowed() ? "overflowed " : "", reader.last_id().value_or(""),
                        '\n', reader.retry().value_or(Duration(-1)).count()));
  return seen;
}

}  // namespace

void fuzz(std::string_view input) {
  const size_t whole = input.size();
  for (const size_t size : {size_t{1}, 2 + whole % 23}) {
    for (const auto framing : {rpc::line_framing, rpc::header_framing}) {
      require(frames(*framing(limit), input, whole) == frames(*framing(limit), input, size),
              "frames do not depend on the reads");
    }
    require(events(input, whole) == events(input, size), "events do not depend on the reads");
  }
}

}  // namespace interlude
