#include "native/runtime.h"

#include <csignal>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include "core/listeners.h"
#include "native/desktop/system_browser.h"
#include "native/desktop/system_host.h"
#include "native/desktop/system_keyring.h"
#include "native/desktop/system_notifier.h"
#include "native/files/system_files.h"
#include "native/http/curl_http.h"
#include "native/http/loopback_pages.h"
#include "native/loop/standard_streams.h"
#include "native/loop/unix_sockets.h"
#include "native/posix/session_bus.h"
#include "native/process/system_processes.h"

namespace interlude::native {
namespace {

void prepare_process() {
  // A closed one would be reused for a pipe, and then logged into or handed to a child.
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  // A closed pipe and a file size limit are errors of one write, not reasons to die.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();
  session_bus::discover();
}

/// As `nohup` leaves SIGHUP.
bool is_ignored(int number) {
  struct sigaction action{};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

struct Runtime::Parts {
  void wait_at_most(Duration wait_time, const Callback<bool()>& done) {
    bool waited = false;
    const Handle timer = loop.after(wait_time, [&] { waited = true; });
    loop.run_until([&] { return waited || done(); });
  }

  /// Goes on for as long as the reader takes something.
  void flush(Stream& stream) {
    stream.start({});
    for (size_t before = SIZE_MAX; stream.backlog() != 0 && stream.backlog() < before;) {
      before = stream.backlog();
      wait_at_most(std::chrono::seconds(2), [&] { return stream.backlog() == 0; });
    }
  }

  void wind_down() {
    // From here a signal ends us at once, and the cleanup process sees to the servers.
    signals.clear();
    processes.wind_down();
    if (standard_streams) flush(standard_streams->stream());
    wait_at_most(std::chrono::seconds(1), [this] { return !http.has_last_words(); });
    wait_at_most(std::chrono::seconds(3), [this] { return processes.all_gone(); });
  }

  Loop loop;
  Reaper reaper{loop};
  SystemHost host;
  SystemFiles files{loop};
  SystemProcesses processes{loop, reaper, files};
  CurlHttp http{loop, files};
  SystemKeyring keyring{loop};
  LoopbackPages pages{loop};
  UnixSockets sockets{loop};
  SystemBrowser browser{loop, reaper};
  SystemNotifier notifier{loop};
  Ports ports{loop, host, files, processes, http, keyring, pages, sockets};

  std::optional<StandardStreams> standard_streams;
  std::vector<Handle> signals;
  Listeners<int> signal_listeners;
  std::optional<int> status;
};

Runtime::Runtime() {
  prepare_process();
  parts_ = std::make_unique<Parts>();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (number == SIGHUP && is_ignored(number)) continue;
    parts_->signals.push_back(parts_->loop.on_signal(number, [this, status = 128 + number] {
      if (parts_->signal_listeners.empty()) return stop(status);
      parts_->signal_listeners.notify(status);
    }));
  }
}

Runtime::~Runtime() {
  shielded([this] { parts_->wind_down(); });
}

Ports& Runtime::ports() {
  return parts_->ports;
}

interaction::Browser& Runtime::browser() {
  return parts_->browser;
}

Notifier& Runtime::notifier() {
  return parts_->notifier;
}

uv_loop_s* Runtime::loop() {
  return parts_->loop.raw();
}

Stream& Runtime::stdio() {
  if (!parts_->standard_streams) parts_->standard_streams.emplace(parts_->loop);
  return parts_->standard_streams->stream();
}

Handle Runtime::on_signal(Callback<void(int)> received) {
  return parts_->signal_listeners.add(std::move(received));
}

int Runtime::run() {
  parts_->loop.run_until([this] { return parts_->status.has_value(); });
  return *parts_->status;
}

void Runtime::stop(int status) {
  if (!parts_->status) parts_->status = status;
}

}  // namespace interlude::native
