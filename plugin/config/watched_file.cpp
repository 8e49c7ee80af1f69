#include "config/watched_file.h"

#include "config/format/text_file.h"
#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// One save is several events.
constexpr Duration settling_time = std::chrono::milliseconds(50);
/// Editors and version control remove or empty a file before they write it.
constexpr Duration longest_absence = std::chrono::seconds(2);
/// A workspace's file is read before anyone trusts it, so it must not be able to stall us.
constexpr size_t largest_workspace_file = 256 * limits::kibibyte;

bool has_entries(const Contents& contents) {
  return !contents.entries.empty() || !contents.projects.empty();
}

}  // namespace

WatchedFile::WatchedFile(Ports ports, Origin origin, Callback<void()> reloaded)
    : ports_(ports), origin_(std::move(origin)), reloaded_(std::move(reloaded)) {
  watch_ = ports_.files.watch(origin_.path, [this] {
    if (settling_) return;
    settling_ = ports_.clock.after(settling_time, [this] {
      reload();
      reloaded_();
    });
  });
  read(false);
}

void WatchedFile::reload() {
  settling_.reset();
  read(has_entries(contents_));
}

bool WatchedFile::may_hide(const std::string& name) const {
  return !unread_text_.empty() && unread_text_.find(json::quote(name)) != std::string::npos;
}

void WatchedFile::read(bool may_wait) {
  const auto bytes = ports_.files.read(origin_.path);
  if (may_wait && bytes && (!*bytes || (*bytes)->empty())) {
    if (absence_) return;
    absence_ = ports_.clock.after(longest_absence, [this] {
      read(false);
      reloaded_();
    });
    return;
  }
  absence_.reset();
  failure_.reset();
  exists_ = !bytes || bytes->has_value();

  if (!bytes) {
    failure_ = bytes.error().message;
  } else if (!exists_) {
    contents_ = {};
    if (origin_.is_required) {
      failure_ = concat(safe_text(origin_.path), " does not exist; check the path after --config.");
    }
  } else if (origin_.scope == Entry::Scope::workspace &&
             (*bytes)->size() > largest_workspace_file) {
    failure_ = concat(safe_text(origin_.path), " is past the limit of 256 KiB; shorten it.");
  } else if (const Result<Document> document = Document::parse(origin_.path, **bytes)) {
    contents_ = read_contents(*document, origin_.scope, origin_.folder, ports_.host);
  } else {
    failure_ = document.error().message;
  }
  const bool is_unread = failure_ && bytes && *bytes && !has_entries(contents_);
  unread_text_ = is_unread ? decode_text(**bytes).text.substr(0, largest_workspace_file) : "";
}

}  // namespace interlude::config
