#include "broker/accounts/remote_access.h"

#include <utility>

#include "core/path.h"

namespace interlude::broker {

RemoteAccess::RemoteAccess(const Profile& profile, const HttpAddress& address, link::Url url)
    : profile_(profile),
      address_(address),
      guarded_(new GuardedAccount{{profile.services.ports.http, profile.clock(), std::move(url),
                                   profile.links(), address.ca_file}}),
      retired_(profile.services.retired_accounts) {
  if (!profile.entry.signs_in || find_header(address.headers, "Authorization")) return;

  Services& services = profile.services;
  const Ports& real = services.ports;
  const Ports guarded{real.clock, real.host,    real.files, real.processes,
                      http(),     real.keyring, real.pages, real.sockets};
  // Only the folder is resolved: a link to the file may lead elsewhere after each dotfiles update.
  const Path& written = profile.entry.file;
  const Path file = real.files.canonical(written.parent()) / written.name();
  guarded_->account.emplace(
      guarded, services.interactions, oauth::Account::Options{profile.entry.name, file, address},
      [&profile] {
        return oauth::Account::Preferences{profile.links(), profile.opener(),
                                           profile.settings().wait_time};
      },
      [&services] { services.announce_change(); });
}

void RemoteAccess::retire() {
  retired_->add(guarded_);
}

std::optional<std::string> RemoteAccess::token() {
  return account() ? account()->token() : std::string();
}

Handle RemoteAccess::await_token(Callback<void(std::string)> done) {
  return account()->await_token(std::move(done));
}

}  // namespace interlude::broker
