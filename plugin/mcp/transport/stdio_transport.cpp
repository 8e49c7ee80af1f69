#include <optional>
#include <utility>

#include "core/text/strings.h"
#include "mcp/caught/stand_in_opener.h"
#include "mcp/transport/request_queue.h"
#include "mcp/transport/stderr_lines.h"
#include "mcp/transport/transport.h"
#include "rpc/framing.h"

namespace interlude::mcp {
namespace {

class StdioTransport final : public Transport {
 public:
  StdioTransport(Ports ports, const Target& target, Events events)
      : clock_(ports.clock),
        subject_(target.subject),
        events_(std::move(events)),
        stderr_(std::get<Command>(target.address), events_.logged, target.catching.printed) {
    Command command = std::get<Command>(target.address);
    command.environment[server_mark] = "1";
    if (target.catching.opened) catch_openers(ports, target.catching, command);
    starting_ = ports.processes.spawn(
        std::move(command),
        {.started = [this](Result<std::unique_ptr<Process>> process) { adopt(std::move(process)); },
         .complained = [this](std::string_view bytes) { stderr_.take(bytes); },
         .exited = [this](const SafeText& how) { end(how); }});
  }

  Result<> request(const Request& request) override {
    if (requests_) return requests_->add(request);
    return Error{Reason::unavailable, concat(subject_, " has ended. It starts again on next use.")};
  }

  void send(const rpc::Outgoing& message) override {
    const bool has_room =
        process_ && process_->stdio().backlog() <= limits::message_bytes + limits::backlog_bytes;
    if (has_room) framing_->write(process_->stdio(), message);
  }

  bool abandon(uint64_t id) override { return requests_ && requests_->withdraw(id); }

  void set_paused(bool paused) override {
    if (!process_) return;
    process_->stdio().set_paused(paused);
    requests_->set_paused(paused);
  }

 private:
  void catch_openers(Ports ports, const LinkCatching& catching, Command& command) {
    catching.starting();
    Result<Handle> stand_in = stand_in_for_openers(ports, command, catching.opened);
    if (stand_in) {
      stand_in_ = std::move(*stand_in);
    } else {
      warning_ = clock_.after({}, [this, cause = stand_in.error().message] {
        events_.logged(concat("Interlude cannot catch the pages that it opens: ", cause, '.'));
      });
    }
  }

  void adopt(Result<std::unique_ptr<Process>> process) {
    if (!process) {
      return events_.ended({{Reason::unavailable,
                             concat(subject_, " cannot start: ", process.error().message, '.')}});
    }
    process_ = std::move(*process);
    requests_.emplace(clock_, process_->stdio(), *framing_, subject_,
                      [this](uint64_t id, const Error& error) { events_.failed(id, {error}); });
    process_->stdio().start({.received = [this](std::string_view bytes) { read(bytes); },
                             .ended = [this] { await_exit(); },
                             .drained = [this] { requests_->write_soon(); }});
    events_.opened();
  }

  void read(std::string_view bytes) {
    const auto framing = framing_;
    const auto transport = lifetime_.witness();
    while (const auto frame = framing->next(bytes)) {
      frame->problem ? skip_oversized(*frame) : read_line(frame->text, frame->is_utf8);
      if (transport.ended()) return;
    }
  }

  void read_line(std::string_view line, bool is_utf8) {
    // .NET and PowerShell begin their output with one.
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const bool is_batch = line.starts_with('[') && trim(line.substr(1)).starts_with('{');
    if (!line.starts_with('{') && !is_batch) return stderr_.take_line(line);
    is_utf8 ? events_.received_utf8(line) : events_.received(line);
  }

  // Some SDKs write the id last, so the call that it answers may be known only at the line's end.
  void skip_oversized(const rpc::Framing::Frame& frame) {
    const Failure failure = unreadable_answer(subject_, *frame.problem);
    const auto id =
        parse_unsigned(frame.is_tail ? rpc::id_in_tail(frame.text) : rpc::id_in_head(frame.text));
    const bool is_call = !json::member(json::unvalidated(frame.text), "method").empty();
    if (frame.is_tail) {
      const bool was_awaited = static_cast<bool>(std::exchange(awaiting_tail_, {}));
      if (was_awaited) events_.failed(id, failure);
    } else if (is_call) {
      events_.logged("Interlude skipped a message that is over the size limit.");
    } else if (id) {
      events_.failed(id, failure);
    } else {
      awaiting_tail_ = clock_.after(std::chrono::seconds(1),
                                    [this, failure] { events_.failed(std::nullopt, failure); });
    }
  }

  // The exit status says more than the end of the pipe, and usually follows at once.
  void await_exit() {
    ending_ = clock_.after(Duration(200), [this] { end("closed its output"); });
  }

  void end(const SafeText& how) {
    ending_.reset();
    stderr_.flush();
    requests_.reset();
    process_.reset();
    const auto message = [&](const SafeText& words) {
      return concat(subject_, " ", how, words.empty() ? "" : concat(" (", words, ")"),
                    ". See its log; it starts again on next use.");
    };
    events_.ended({.error = {Reason::outcome_unknown, message("")},
                   .message_with_stderr = message(stderr_.likely_cause())});
  }

  Clock& clock_;
  SafeText subject_;
  Events events_;
  StderrLines stderr_;
  std::shared_ptr<rpc::Framing> framing_ = rpc::line_framing();
  Handle stand_in_;
  Handle warning_;
  Handle starting_;
  std::unique_ptr<Process> process_;
  /// There while the process is.
  std::optional<RequestQueue> requests_;
  Handle awaiting_tail_;
  Handle ending_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Transport> open_stdio(Ports ports, const Target& target, Transport::Events events) {
  return std::make_unique<StdioTransport>(ports, target, std::move(events));
}

}  // namespace interlude::mcp
