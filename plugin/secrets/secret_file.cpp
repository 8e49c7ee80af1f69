#include "secrets/secret_file.h"

#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::secrets {
namespace {

constexpr int file_version = 1;
/// Long enough to type a password into the keyring's own prompt.
constexpr Duration keyring_timeout = std::chrono::seconds(60);

std::string stamp(Host& host) {
  return hex(host.random_bytes(4));
}

}  // namespace

/// One load or save: a chain of steps, each with a deadline.
struct SecretFile::Operation {
  using Loaded = Callback<void(Result<json::OwnedText>)>;
  using Saved = Callback<void(Result<>)>;

  void load(const Loaded& done) {
    const auto contents = file.read_file();
    if (!contents) return done(contents.error());
    if (contents->keyring_item.empty()) return done(contents->secret);

    with_keyring([this, item = contents->keyring_item, done](const Result<>& present) {
      // Out of reach, as over SSH: this process has to ask for itself.
      present ? load_item(item, done) : done(json::OwnedText());
    });
  }

  void load_item(const std::string& item, const Loaded& done) {
    using Item = Result<std::optional<std::string>>;
    const auto loaded = [this, done](const Item& found) {
      if (!found) {
        return done(unavailable("the keyring did not give up the ", options.subject, " (",
                                found.error().message, "); unlock the keyring, or ",
                                options.remedy));
      }
      if (!*found) return done(json::OwnedText());
      const Result<json::Text> secret = json::validate(**found);
      if (secret && options.is_valid(*secret)) return done(json::OwnedText(*secret));
      // The item stays as it is: the next save makes one of another name.
      if (const auto moved = file.set_aside(); !moved) return done(moved.error());
      done(json::OwnedText());
    };
    step = ports.keyring.load(item, in_time<Item>(loaded));
  }

  void save(const json::OwnedText& secret, const Saved& done) {
    const auto contents = file.read_file();
    if (!contents) return done(contents.error());
    if (secret.empty()) return erase(contents->keyring_item, done);

    // A process that cannot reach the keyring may share this secret, so it stays where it is.
    if (!contents->secret.empty()) return done(file.write_file(options.member, secret));

    if (file.new_item_.empty()) {
      const std::string_view name = options.path.name();
      file.new_item_ = concat(name.substr(0, name.rfind('.')), '-', stamp(ports.host));
    }
    const std::string item =
        contents->keyring_item.empty() ? file.new_item_ : contents->keyring_item;
    with_keyring([this, item, secret, done](const Result<>& present) {
      present ? save_item(item, secret, done) : done(file.write_file(options.member, secret));
    });
  }

  void save_item(const std::string& item, const json::OwnedText& secret, const Saved& done) {
    const auto stored = [this, item, secret, done](const Result<>& result) {
      if (result) return done(file.write_file("keyringItem", json::quote(item)));
      ports.host.log(concat("The keyring did not take the ", options.subject, " (",
                            result.error().message, "), so it goes in ", safe_text(options.path)));
      done(file.write_file(options.member, secret));
    };
    step = ports.keyring.store(item, concat("Interlude: ", options.subject), secret,
                               in_time<Result<>>(stored));
  }

  void erase(const std::string& item, const Saved& done) {
    const Result<> removed = file.exists() ? ports.files.remove(options.path) : Result<>();
    if (!removed || item.empty()) return done(removed);
    const auto erased = [this, done](const Result<>& result) {
      if (!result) {
        ports.host.log(concat("The keyring still has an item for the ", options.subject, " (",
                              result.error().message, "); delete it there"));
      }
      done({});
    };
    step = ports.keyring.erase(item, in_time<Result<>>(erased));
  }

  void with_keyring(const Saved& then) { step = ports.keyring.probe(in_time<Result<>>(then)); }

  /// A callback for the next step, which gets an error instead if the keyring stays silent.
  template <typename Answer>
  Callback<void(Answer)> in_time(const Callback<void(Answer)>& then) {
    deadline = ports.clock.after(keyring_timeout, [this, then] {
      step.reset();
      then(Error{Reason::timeout, "no answer within a minute"});
    });
    return [this, then](Answer answer) {
      deadline.reset();
      then(std::move(answer));
    };
  }

  SecretFile& file;
  const Options& options = file.options_;
  Ports ports = file.ports_;
  Handle step;
  Handle deadline;
};

std::optional<SecretFile::Contents> SecretFile::parse(std::string_view text,
                                                      const Options& options) {
  const auto file = json::validate(text);
  if (!file || json::as_number(json::member(*file, "version")) != file_version) return std::nullopt;
  Contents contents{json::string_member(*file, "keyringItem").value_or("")};
  const json::Text secret = json::member(*file, options.member);
  if (options.is_valid(secret)) contents.secret = secret;
  if (contents.keyring_item.empty() && contents.secret.empty()) return std::nullopt;
  return contents;
}

bool SecretFile::exists() const {
  const auto text = ports_.files.read(options_.path);
  return !text || *text;
}

Handle SecretFile::load(Callback<void(Result<json::OwnedText>)> done) {
  auto operation = std::make_unique<Operation>(Operation{*this});
  operation->step = ports_.clock.after(
      {}, [&operation = *operation, done = std::move(done)] { operation.load(done); });
  return Handle::owning(std::move(operation));
}

Handle SecretFile::save(json::OwnedText secret, Callback<void(Result<>)> done) {
  auto operation = std::make_unique<Operation>(Operation{*this});
  operation->step =
      ports_.clock.after({}, [&operation = *operation, secret = std::move(secret),
                              done = std::move(done)] { operation.save(secret, done); });
  return Handle::owning(std::move(operation));
}

Result<SecretFile::Contents> SecretFile::read_file() {
  const auto text = ports_.files.read(options_.path);
  if (!text) return text.error();
  if (!*text) return Contents{};

  if (auto contents = parse(**text, options_)) return std::move(*contents);
  if (const auto moved = set_aside(); !moved) return moved.error();
  return Contents{};
}

Result<> SecretFile::write_file(const char* member, json::Text value) {
  const json::OwnedText text =
      json::edited(options_.heading, {{"version", json::number(file_version)}, {member, value}});
  auto written = ports_.files.write(options_.path, text.as_line());
  if (written) was_damaged_ = false;
  return written;
}

Result<> SecretFile::set_aside() {
  const Path aside = options_.path.with_ending(set_aside_mark + stamp(ports_.host));
  auto moved = ports_.files.rename(options_.path, aside);
  if (!moved) return moved;

  was_damaged_ = true;
  new_item_.clear();
  ports_.host.log(concat("The stored ", options_.subject,
                         " is damaged or from a newer Interlude, and was set aside as ",
                         safe_text(aside)));
  return {};
}

}  // namespace interlude::secrets
