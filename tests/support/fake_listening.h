#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/path.h"
#include "core/ports/listening.h"
#include "core/text/text.h"
#include "support/fake_files.h"
#include "support/fake_stream.h"

namespace interlude::testing {

/// The test plays the browser.
class FakePages final : public Pages {
 public:
  Result<Site> serve(uint16_t port, Callback<PageResponse(const PageRequest&)> respond) override {
    if (port == 0) port = next_port_++;
    if (taken.contains(port) || sites.contains(port)) {
      return Error{Reason::unavailable, concat("port ", port, " is in use")};
    }
    sites[port] = std::move(respond);
    return Site{port, Handle([this, port] { sites.extract(port); })};
  }

  /// Nothing if nobody listens there.
  std::optional<PageResponse> request(uint16_t port, const PageRequest& request) {
    const auto site = sites.find(port);
    return site == sites.end() ? std::nullopt : std::optional(site->second(request));
  }

  /// Goes to "http://127.0.0.1:PORT/path?query".
  std::optional<PageResponse> visit(std::string_view url, std::string method = "GET",
                                    std::string body = {}) {
    url.remove_prefix(url.find("//") + 2);
    const std::string_view host = url.substr(0, url.find('/'));
    const auto port = parse_unsigned(host.substr(host.rfind(':') + 1)).value_or(0);
    return request(static_cast<uint16_t>(port), {std::move(method),
                                                 std::string(url.substr(host.size())),
                                                 {{"Host", std::string(host)}},
                                                 std::move(body)});
  }

  /// Those being served, by port.
  std::map<uint16_t, Callback<PageResponse(const PageRequest&)>> sites;
  /// Ports that other programs hold.
  std::set<uint16_t> taken;

 private:
  uint16_t next_port_ = 40000;
};

/// Joins whoever connects to whoever listens. A socket shows as an empty file, so a file with no
/// listener is a stale socket.
class FakeSockets final : public LocalSockets {
 public:
  FakeSockets(FakeClock& clock, FakeFiles& files) : clock_(clock), files_(files) {}

  Result<Handle> listen(const Path& path,
                        Callback<void(std::unique_ptr<Stream>)> accepted) override {
    if (listeners_.contains(path) || files_.forbidden.contains(path)) {
      return Error{Reason::unavailable, safe_text(concat("cannot listen on ", path))};
    }
    listeners_[path] = std::move(accepted);
    files_.put(path, "");
    return Handle([this, path] {
      listeners_.extract(path);
      files_.contents.erase(path);
    });
  }

  Result<std::unique_ptr<Stream>> connect(const Path& path) override {
    if (!listeners_.contains(path)) {
      return Error{files_.contents.contains(path) ? Reason::withdrawn : Reason::unavailable,
                   safe_text(concat("nobody listens on ", path))};
    }
    const auto near = std::make_shared<FakeStream>(clock_);
    const auto far = std::make_shared<FakeStream>(clock_);
    forward(*near, far);
    forward(*far, near);
    clock_.post([this, path, far] {
      auto stream = FakeStream::lend(far);
      const auto listener = listeners_.find(path);
      if (listener != listeners_.end()) listener->second(std::move(stream));
    });
    return FakeStream::lend(near);
  }

  /// Connects to a listener with the test as the other side. Null if nobody listens.
  std::shared_ptr<FakeStream> dial(const Path& path) {
    const auto listener = listeners_.find(path);
    if (listener == listeners_.end()) return nullptr;
    auto stream = std::make_shared<FakeStream>(clock_);
    listener->second(FakeStream::lend(stream));
    return stream;
  }

 private:
  static void forward(FakeStream& from, const std::weak_ptr<FakeStream>& to) {
    from.on_written = [to](std::string_view bytes) {
      if (const auto stream = to.lock()) stream->inject(std::string(bytes));
    };
    from.on_dropped = [to] {
      if (const auto stream = to.lock()) stream->close();
    };
  }

  FakeClock& clock_;
  FakeFiles& files_;
  std::map<std::string, Callback<void(std::unique_ptr<Stream>)>> listeners_;
};

}  // namespace interlude::testing
