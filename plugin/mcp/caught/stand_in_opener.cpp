#include "mcp/caught/stand_in_opener.h"

#include <array>
#include <functional>
#include <list>
#include <utility>

#include "core/limits.h"

namespace interlude::mcp {
namespace {

// The whole protocol: a link and a NUL, which no argument can hold, and one byte in reply.
constexpr std::string_view socket_name = ".links";
constexpr std::string_view end_of_link{"\0", 1};
constexpr std::string_view link_taken = "0";
constexpr std::string_view link_blocked = "1";

constexpr size_t most_submissions = 256;
constexpr Duration time_to_submit = std::chrono::seconds(10);
constexpr Duration time_to_judge = std::chrono::seconds(2);

/// Our end of one server's stand-ins.
struct StandInListener {
  struct Submission {
    std::unique_ptr<Stream> stream;
    std::string url;
    Handle deadline;
  };

  void accept(std::unique_ptr<Stream> stream) {
    if (submissions.size() == most_submissions) return;
    const auto submission = submissions.insert(submissions.end(), {std::move(stream)});
    const auto forget = [this, submission] { submissions.erase(submission); };
    submission->deadline = clock.after(time_to_submit, forget);
    submission->stream->start(
        {.received = [this, submission](std::string_view bytes) { read(submission, bytes); },
         .ended = forget});
  }

  void read(std::list<Submission>::iterator submission, std::string_view bytes) {
    const size_t end = bytes.find(end_of_link);
    // One byte over the limit is enough for the link rules to refuse it.
    std::string& url = submission->url;
    url += bytes.substr(0, std::min(end, limits::link_bytes + 1 - url.size()));
    if (end == bytes.npos) return;

    const Submission whole = std::move(*submission);
    submissions.erase(submission);
    whole.stream->write(std::array{opened(whole.url) ? link_taken : link_blocked});
  }

  Clock& clock;
  Callback<bool(std::string_view)> opened;
  Handle folder;
  Handle listening;
  std::list<Submission> submissions;
};

}  // namespace

Result<Handle> stand_in_for_openers(Ports ports, Command& command,
                                    Callback<bool(std::string_view)> opened) {
  Result<Processes::Aliases> aliases = ports.processes.make_aliases(opener_names());
  if (!aliases) return aliases.error();

  std::unique_ptr<StandInListener> listener(
      new StandInListener{ports.clock, std::move(opened), std::move(aliases->kept)});
  Result<Handle> listening = ports.sockets.listen(
      aliases->folder / socket_name, std::bind_front(&StandInListener::accept, listener.get()));
  if (!listening) return listening.error();
  listener->listening = std::move(*listening);

  command.alias_folder = aliases->folder;
  if (!command.environment.contains("BROWSER") && !command.unset_variables.contains("BROWSER")) {
    const Conventions& system = ports.host.conventions();
    command.environment["BROWSER"] =
        system.spelling_of(aliases->folder / browser_stand_in) + system.program_endings.front();
    if (auto real = ports.host.variable("BROWSER")) {
      command.environment[real_browser_variable] = std::move(*real);
    }
  }
  return Handle::owning(std::move(listener));
}

Handle submit_link(Ports ports, const Path& folder, std::string_view url,
                   Callback<void(bool)> done) {
  auto stream = ports.sockets.connect(folder / socket_name);
  if (!stream) return ports.clock.after({}, [done = std::move(done)] { done(false); });

  auto work = std::make_unique<std::pair<std::unique_ptr<Stream>, Handle>>();
  const auto finish = [&work = *work, done = std::move(done)](bool is_taken) {
    work.second.reset();
    work.first.reset();
    done(is_taken);
  };
  work->first = std::move(*stream);
  work->first->start({.received = [finish](std::string_view reply) { finish(reply == link_taken); },
                      .ended = [finish] { finish(false); }});
  work->first->write(std::array{url, end_of_link});
  // A stalled Interlude reads the link later, and the server need not wait for that.
  work->second = ports.clock.after(time_to_judge, [finish] { finish(true); });
  return Handle::owning(std::move(work));
}

}  // namespace interlude::mcp
