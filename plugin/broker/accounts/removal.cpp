#include "broker/accounts/removal.h"

#include <memory>

#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::broker {

Handle remove_server(Broker& broker, const std::string& name,
                     const Callback<void(Result<>)>& done) {
  config::Configuration& configuration = broker.configuration();
  configuration.reload();
  const config::Entry* const entry = configuration.listed(name);
  if (!entry || entry->scope != config::Entry::Scope::user || !broker.has_stored_sign_in(*entry) ||
      configuration.is_wrapped_by_agent(*entry)) {
    return configuration.remove_server(name, done);
  }

  struct Steps {
    Handle signing_out;
    Handle removing;
  };
  auto steps = std::make_unique<Steps>();
  const auto remove = [&configuration, &removing = steps->removing, name,
                       done](const Result<>& signed_out) {
    removing = configuration.remove_server(name, [name, done, signed_out](const Result<>& removed) {
      if (!removed || signed_out) return done(removed);
      done(unavailable("Removed ", quoted_name(name), ". ", signed_out.error().message));
    });
  };
  steps->signing_out = broker.sign_out(name, remove);
  return Handle::owning(std::move(steps));
}

}  // namespace interlude::broker
