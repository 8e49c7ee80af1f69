#include "oauth/storage/store.h"

#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

/// Long enough to type a password into the keyring's own prompt.
constexpr Duration keyring_patience = std::chrono::seconds(60);
constexpr const char* set_aside_mark = ".set-aside-";
constexpr std::string_view refresh_mark = ".refresh";

Path store_folder(const Host& host) {
  return host.state_folder() / "sign-ins";
}

/// Tokens are found only by the entry, URL and client that they were issued for.
std::string account_key(const Account::Options& options) {
  const HttpAddress& address = options.address;
  // An application's own token must never stand in for a person's, nor a person's for it.
  const bool is_application = address.oauth.grant == OAuthSettings::Grant::client_credentials;
  const std::string identity =
      concat(json::quote(options.file), json::quote(options.server), json::quote(address.url),
             json::quote(address.oauth.client_id), is_application ? "application" : "");
  return hex(sha256(identity)).substr(0, 32);
}

std::string stamp(Host& host) {
  return hex(host.random_bytes(4));
}

std::string spent_mark(const std::string& token) {
  return concat(refresh_mark, "-spent-", hex(sha256(token)).substr(0, 16));
}

std::optional<StoreFile> parse_contents(std::string_view text) {
  const auto file = json::validate(text);
  if (!file || json::as_number(json::member(*file, "version")) != store_version)
    return std::nullopt;
  StoreFile contents{json::string_member(*file, "keyringItem").value_or(""),
                     decode_credentials(json::member(*file, "credentials"))};
  if (contents.keyring_item.empty() && !contents.credentials) return std::nullopt;
  return contents;
}

}  // namespace

/// One load or save: a chain of steps, each with a deadline.
class Store::Operation {
 public:
  explicit Operation(Store& store) : store_(store), ports_(store.ports_) {}

  void load(const Callback<void(Result<Credentials>)>& done) {
    const auto contents = store_.read_file();
    if (!contents) return done(contents.error());
    if (contents->keyring_item.empty()) return done(contents->credentials.value_or(Credentials{}));

    with_keyring([this, item = contents->keyring_item, done](const Result<>& present) {
      // Out of reach, as over SSH: this window has to sign in for itself.
      if (!present) return done(Credentials{});
      load_item(item, done);
    });
  }

  void save(const Credentials& credentials, const Callback<void(Result<>)>& done) {
    const auto contents = store_.read_file();
    if (!contents) return done(contents.error());
    if (credentials == Credentials{}) return erase(contents->keyring_item, done);

    const json::OwnedText text = encode_credentials(credentials);
    // A window that cannot reach the keyring may share this sign-in, so it stays where it is.
    if (contents->credentials) return done(store_.write_file("credentials", text));

    if (store_.new_item_.empty()) store_.new_item_ = concat(store_.key_, '-', stamp(ports_.host));
    const std::string item =
        contents->keyring_item.empty() ? store_.new_item_ : contents->keyring_item;
    with_keyring([this, item, text, done](const Result<>& present) {
      if (!present) return done(store_.write_file("credentials", text));
      save_item(item, text, done);
    });
  }

  Handle step;

 private:
  void load_item(const std::string& item, const Callback<void(Result<Credentials>)>& done) {
    using Secret = Result<std::optional<std::string>>;
    step = ports_.keyring.load(
        item, in_time<Secret>([this, done](const Secret& secret) {
          if (!secret) {
            return done(
                Error{Reason::unavailable,
                      concat("the keyring did not give up its sign-in (", secret.error().message,
                             "); unlock the keyring, or sign out to start afresh")});
          }
          if (!*secret) return done(Credentials{});
          if (auto credentials = decode_credentials(**secret)) return done(std::move(*credentials));
          // The item stays as it is: the next sign-in makes one of another name.
          if (const auto moved = store_.set_aside(); !moved) return done(moved.error());
          done(Credentials{});
        }));
  }

  void save_item(const std::string& item, const json::OwnedText& text,
                 const Callback<void(Result<>)>& done) {
    const std::string label = concat("Interlude: sign-in to ", quoted_name(store_.server_));
    step = ports_.keyring.store(
        item, label, text, in_time<Result<>>([this, item, text, done](const Result<>& stored) {
          if (stored) return done(store_.write_file("keyringItem", json::quote(item)));
          ports_.host.log(concat("The keyring did not take the sign-in to ",
                                 quoted_name(store_.server_), " (", stored.error().message,
                                 "), so it goes in ", safe_text(store_.path_)));
          done(store_.write_file("credentials", text));
        }));
  }

  void erase(const std::string& item, const Callback<void(Result<>)>& done) {
    const Result<> removed = store_.exists() ? ports_.files.remove(store_.path_) : Result<>();
    if (!removed || item.empty()) return done(removed);
    step = ports_.keyring.erase(
        item, in_time<Result<>>([this, done](const Result<>& erased) {
          if (!erased) {
            ports_.host.log(concat("The keyring still has an item for ",
                                   quoted_name(store_.server_), " (", erased.error().message,
                                   "); delete it there"));
          }
          done({});
        }));
  }

  void with_keyring(const Callback<void(Result<>)>& then) {
    step = ports_.keyring.probe(in_time<Result<>>(then));
  }

  /// A callback for the next step, which gets an error instead if the keyring stays silent.
  template <typename Answer>
  Callback<void(Answer)> in_time(const Callback<void(Answer)>& then) {
    deadline_ = ports_.clock.after(keyring_patience, [this, then] {
      step.reset();
      then(Error{Reason::timeout, "no answer within a minute"});
    });
    return [this, then](Answer answer) {
      deadline_.reset();
      then(std::move(answer));
    };
  }

  Store& store_;
  Ports ports_;
  Handle deadline_;
};

Store::Store(Ports ports, const Account::Options& options)
    : ports_(ports),
      server_(options.server),
      key_(account_key(options)),
      path_(concat(store_folder(ports.host), '/', key_, ".json")) {}

bool Store::exists() const {
  const auto text = ports_.files.read(path_);
  return !text || *text;
}

Handle Store::load(Callback<void(Result<Credentials>)> done) {
  auto operation = std::make_unique<Operation>(*this);
  operation->step = ports_.clock.after(
      {}, [&operation = *operation, done = std::move(done)] { operation.load(done); });
  return Handle::owning(std::move(operation));
}

Handle Store::save(const Credentials& credentials, Callback<void(Result<>)> done) {
  auto operation = std::make_unique<Operation>(*this);
  operation->step =
      ports_.clock.after({}, [&operation = *operation, credentials, done = std::move(done)] {
        operation.save(credentials, done);
      });
  return Handle::owning(std::move(operation));
}

Handle Store::lock(Callback<void(Result<>)> acquired) const {
  return ports_.files.lock(sibling(".lock"), std::move(acquired));
}

Handle Store::watch(Callback<void()> changed) const {
  return ports_.files.watch(path_, std::move(changed));
}

Result<> Store::begin_refresh(const std::string& token) {
  if (!is_spent(token)) return ports_.files.write(sibling(refresh_mark), "");
  return Error{Reason::unavailable,
               concat("another Interlude has renewed it, and could not save the new tokens in ",
                      safe_text(store_folder(ports_.host)))};
}

Result<> Store::mark_spent(const std::string& token) {
  if (is_spent(token)) return {};
  return ports_.files.rename(sibling(refresh_mark), sibling(spent_mark(token)));
}

void Store::clear_marks(const std::string& token) {
  const Path folder = store_folder(ports_.host);
  for (const std::string& name : ports_.files.list(folder)) {
    if (name.starts_with(concat(key_, refresh_mark)) && name != key_ + spent_mark(token)) {
      (void)ports_.files.remove(folder / name);
    }
  }
}

Path Store::sibling(std::string_view ending) const {
  return store_folder(ports_.host) / concat(key_, ending);
}

bool Store::is_spent(const std::string& token) const {
  const auto mark = ports_.files.read(sibling(spent_mark(token)));
  return !mark || *mark;
}

Result<StoreFile> Store::read_file() {
  const auto text = ports_.files.read(path_);
  if (!text) return text.error();
  if (!*text) return StoreFile{};

  if (auto contents = parse_contents(**text)) return std::move(*contents);
  if (const auto moved = set_aside(); !moved) return moved.error();
  return StoreFile{};
}

Result<> Store::write_file(const char* member, json::Text value) {
  const json::OwnedText text = json::object_of({{"version", json::number(store_version)},
                                                {"server", json::quote(server_)},
                                                {member, value}});
  auto written = ports_.files.write(path_, text.as_line());
  if (written) was_damaged_ = false;
  return written;
}

Result<> Store::set_aside() {
  const Path aside = path_.with_ending(set_aside_mark + stamp(ports_.host));
  auto moved = ports_.files.rename(path_, aside);
  if (!moved) return moved;

  was_damaged_ = true;
  new_item_.clear();
  ports_.host.log(concat("The stored sign-in to ", quoted_name(server_),
                         " is damaged or from a newer Interlude, and was set aside as ",
                         safe_text(aside)));
  return {};
}

Handle describe_store(Ports ports, Callback<void(Result<SafeText>)> done) {
  return ports.keyring.probe([ports, done = std::move(done)](const Result<>& keyring) {
    const Path folder = store_folder(ports.host);
    size_t in_files = 0;
    for (const std::string& name : ports.files.list(folder)) {
      const Path path = folder / name;
      if (name.find(set_aside_mark) != name.npos) {
        return done(Error{Reason::unavailable,
                          concat("A sign-in that was damaged or from a newer Interlude was set "
                                 "aside as ",
                                 safe_text(path), "; sign in again, and delete that file.")});
      }
      if (!name.ends_with(".json")) continue;
      const auto text = ports.files.read(path);
      if (!text) return done(text.error());
      if (!*text) continue;
      const auto contents = parse_contents(**text);
      if (!contents) {
        return done(Error{Reason::unavailable,
                          concat(safe_text(path),
                                 " is damaged or from a newer Interlude; it will be set aside at "
                                 "the next sign-in.")});
      }
      if (contents->credentials) ++in_files;
    }

    const SafeText files = concat("private files in ", safe_text(folder));
    if (!keyring) return done(concat(files, " (no keyring: ", keyring.error().message, ')'));
    done(concat("the OS keyring", in_files ? concat(", and ", in_files, " in ", files) : ""));
  });
}

}  // namespace interlude::oauth
