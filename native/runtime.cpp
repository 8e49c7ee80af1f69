#include "native/runtime.h"

#include <optional>
#include <vector>

#include "core/listeners.h"
#include "native/desktop/system_browser.h"
#include "native/desktop/system_host.h"
#include "native/desktop/system_keyring.h"
#include "native/desktop/system_notifier.h"
#include "native/files/system_files.h"
#include "native/http/curl_http.h"
#include "native/http/loopback_pages.h"
#include "native/loop/pipe_stream.h"
#include "native/platform/local_sockets.h"
#include "native/platform/this_process.h"
#include "native/process/system_processes.h"

namespace interlude::native {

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
    children->wind_down();
    if (stdio) flush(*stdio);
    wait_at_most(std::chrono::seconds(1), [this] { return !http.has_last_words(); });
    wait_at_most(std::chrono::seconds(3), [this] { return children->all_gone(); });
  }

  /// Before the loop, which closes our copies of them.
  Handle borrowed_stdio;
  Loop loop;
  SystemHost host;
  SystemFiles files{loop};
  std::unique_ptr<Children> children = Children::make(loop, files);
  SystemProcesses processes{loop, *children};
  CurlHttp http{loop, files};
  SystemKeyring keyring{loop};
  LoopbackPages pages{loop};
  SystemSockets sockets{loop};
  SystemBrowser browser{loop, *children};
  SystemNotifier notifier{loop};
  Ports ports{loop, host, files, processes, http, keyring, pages, sockets};

  std::optional<PipeStream> stdio;
  std::vector<Handle> signals;
  Listeners<int> signal_listeners;
  std::optional<int> status;
};

Runtime::Runtime() {
  const std::vector<int> requests_to_stop = prepare_process();
  parts_ = std::make_unique<Parts>();
  for (const int number : requests_to_stop) {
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
  if (!parts_->stdio) {
    StandardStreams taken = take_standard_streams();
    parts_->borrowed_stdio = std::move(taken.borrowed);
    parts_->stdio.emplace(parts_->loop, std::move(taken.input), std::move(taken.output));
  }
  return *parts_->stdio;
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
