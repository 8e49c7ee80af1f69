#include "broker/accounts/remote_access.h"

#include <utility>

#include "oauth/storage/store.h"

namespace interlude::broker {
namespace {

oauth::Account::Options account_options(Files& files, const config::Entry& entry,
                                        const HttpAddress& address) {
  // Only the folder is resolved: a link to the file may lead elsewhere after each dotfiles update.
  return {entry.name, files.canonical(entry.file.parent()) / entry.file.name(), address};
}

}  // namespace

bool RemoteAccess::has_stored_sign_in(const Services& services, const config::Entry& entry) {
  const std::optional<HttpAddress> address = services.configuration.peek_address(entry);
  return address && !find_header(address->headers, "Authorization") &&
         oauth::has_stored_sign_in(services.ports,
                                   account_options(services.ports.files, entry, *address));
}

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
  guarded_->account.emplace(
      guarded, services.interactions, account_options(real.files, profile.entry, address),
      [&profile] {
        return oauth::Account::Preferences{profile.links(), profile.opener(),
                                           profile.settings().wait_time};
      },
      [&services] { services.announce_change(); });
}

}  // namespace interlude::broker
