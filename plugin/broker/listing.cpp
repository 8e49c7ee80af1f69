#include "broker/listing.h"

#include <unordered_set>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::broker {
namespace {

using Items = std::vector<json::OwnedText>;

class Pager {
 public:
  Pager(Callback<Handle(Request, Observer)> send, Request request, const ListKind& kind,
        Callback<void(Result<Items>)> done)
      : send_(std::move(send)), request_(std::move(request)), kind_(kind), done_(std::move(done)) {
    request_.method = kind.method;
    fetch();
  }

 private:
  void fetch() {
    fetching_ = send_(request_, {.done = [this](const Result<rpc::Answer>& page) { read(page); }});
  }

  void read(const Result<rpc::Answer>& page) {
    constexpr size_t most_pages = 1000;
    if (!page) return done_(page.error());
    if (page->error_code() == rpc::code::method_not_found) return done_(std::move(items_));
    // An empty cursor is a cursor, but many servers that give one mean the end by it.
    if (page->is_error && request_.params == R"({"cursor":""})") return done_(std::move(items_));
    if (page->is_error) {
      return fail(Reason::unavailable,
                  concat("refused (", safe_log_line(page->error_message()), ")"));
    }

    const std::vector<json::Text> listed = json::elements(json::member(page->json, kind_.member));
    const size_t known = items_.size();
    for (const json::Text item : listed) {
      bytes_ += item.size() + sizeof(std::string);
      if (bytes_ > limits::message_bytes) return fail(Reason::limit, "passed the limit of 64 MiB");
      if (json::is_object(item) && (known == 0 || !keys_.contains(key_of(item)))) {
        items_.emplace_back(item);
      }
    }

    const json::Text cursor = next_cursor(page->json);
    if (cursor.empty()) return done_(std::move(items_));
    // Servers also mark the end by giving a cursor again, or by starting over.
    const bool is_old_cursor = !cursors_.insert(std::hash<std::string_view>()(cursor)).second;
    if (items_.size() == known && (is_old_cursor || !listed.empty())) {
      return done_(std::move(items_));
    }
    for (size_t at = known; at < items_.size(); ++at) keys_.insert(key_of(items_[at]));
    if (++pages_ >= most_pages) return fail(Reason::limit, "passed the limit of 1000 pages");
    request_.params = json::object_of({{"cursor", cursor}});
    fetch();
  }

  std::string key_of(json::Text item) const {
    const json::Text key = json::member(item, kind_.key);
    return std::string(key.empty() ? item : key);
  }

  void fail(Reason reason, const SafeText& what) const {
    done_(Error{reason, concat("Asked for ", kind_.method, ", the server ",
                               quoted_name(request_.server), " ", what, ". See its log.")});
  }

  Callback<Handle(Request, Observer)> send_;
  Request request_;
  ListKind kind_;
  Callback<void(Result<Items>)> done_;
  Items items_;
  /// Of the items on earlier pages.
  std::unordered_set<std::string> keys_;
  std::unordered_set<size_t> cursors_;
  size_t bytes_ = 0;
  size_t pages_ = 0;
  Handle fetching_;
};

}  // namespace

json::Text next_cursor(json::Text page) {
  const json::Text cursor = json::member(page, "nextCursor");
  return cursor == "null" || cursor == "false" ? json::Text() : cursor;
}

Handle list_pages(Callback<Handle(Request, Observer)> send, Request first, const ListKind& kind,
                  Callback<void(Result<Items>)> done) {
  return Handle::owning(
      std::make_unique<Pager>(std::move(send), std::move(first), kind, std::move(done)));
}

Handle list_all(Broker& broker, const std::string& server, const ListKind& kind,
                const SafeText& caller, Callback<void(Result<Items>)> done,
                const Callback<void(bool)>& parked) {
  auto work = std::make_unique<Handle>();
  const auto connected = [&broker, &work = *work, server, kind, caller, parked,
                          done = std::move(done)](const Result<mcp::ServerInfo>& info) {
    if (!info) return done(info.error());
    // Tools are asked for regardless, as many a small server forgets to declare them.
    const bool is_declared = !json::member(info->capabilities, kind.capability).empty();
    if (!is_declared && kind.member != tools.member) return done(Items());

    const auto send = [&broker, parked](Request request, Observer observer) {
      if (parked) parked(false);
      observer.parked = parked;
      return broker.request(std::move(request), std::move(observer));
    };
    work = list_pages(send, {.server = server, .caller = caller}, kind, done);
  };
  *work = broker.connect(server, caller, connected, parked);
  return Handle::owning(std::move(work));
}

}  // namespace interlude::broker
