#include "broker/accounts/remote_access.h"

#include <utility>

#include "oauth/storage/store.h"

namespace interlude::broker {
namespace {

oauth::Account::Options account_options(const Ports& ports, const config::Entry& entry,
                                        const HttpAddress& address) {
  // A wrapped entry has the account that its wrapper has, in whichever file it stands.
  const Path file = entry.wrapped_as ? ports.host.config_folder() / "mcp.json" : entry.file;
  // Only the folder is resolved: a link to the file may lead elsewhere after each dotfiles update.
  return {entry.wrapped_as.value_or(entry.name), ports.files.canonical(file.parent()) / file.name(),
          address};
}

}  // namespace

bool RemoteAccess::has_stored_sign_in(const Services& services, const config::Entry& entry) {
  const std::optional<HttpAddress> address = services.configuration.peek_address(entry);
  return address && !find_header(address->headers, "Authorization") &&
         oauth::has_stored_sign_in(services.ports,
                                   account_options(services.ports, entry, *address));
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
      guarded, services.interactions, account_options(real, profile.entry, address),
      [&profile] {
        return oauth::Account::Preferences{profile.links(), profile.opener(),
                                           profile.settings().wait_time};
      },
      [&services] { services.announce_change(); });
}

}  // namespace interlude::broker
