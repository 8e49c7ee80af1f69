#pragma once

#include <cstdint>
#include <string>

#include "context.h"
#include "unit/oauth/fake_provider.h"

namespace interlude::simulation {

/// What stands between a server and those who have not signed in: its check of tokens, and the
/// provider that issues them.
class AuthServer {
 public:
  explicit AuthServer(Context& context) : context_(context), provider_(context.world.http) {}

  /// False if it has turned the request away.
  bool admits(testing::FakeExchange& exchange);
  /// A request for the provider, or for metadata.
  void receive(testing::FakeExchange& exchange);
  /// The person signs in at this link. Gives the address that the browser is sent on to.
  std::string approve(const std::string& link) { return provider_.approve(link); }
  void make_trouble();

 private:
  Context& context_;
  testing::FakeProvider provider_;
  /// The provider numbers its tokens from 1.
  uint64_t newest_token_ = 0;
  uint64_t newest_revoked_ = 0;
};

}  // namespace interlude::simulation
