#pragma once

#include <map>
#include <memory>

#include "core/ports/listening.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// The Pages port: one request for each connection, on 127.0.0.1.
class LoopbackPages final : public Pages {
 public:
  explicit LoopbackPages(Loop& loop);
  ~LoopbackPages() override;

  Result<Site> serve(uint16_t port, Callback<PageResponse(const PageRequest&)> respond) override;

 private:
  using Responder = Callback<PageResponse(const PageRequest&)>;
  struct Connection;

  void admit(UvStream connection, const std::weak_ptr<Responder>& site);
  void read(uint64_t number, std::string_view bytes);

  Loop& loop_;
  /// Here and not in the site, which a response may outlive. Oldest first.
  std::map<uint64_t, std::unique_ptr<Connection>> connections_;
  uint64_t next_number_ = 0;
};

}  // namespace interlude::native
