#include "broker/listing.h"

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
    if (page->is_error) {
      return fail(Reason::unavailable,
                  concat("refused (", safe_log_line(page->error_message()), ")"));
    }

    for (const json::Text item : json::elements(json::member(page->json, kind_.member))) {
      bytes_ += item.size() + sizeof(std::string);
      if (bytes_ > limits::message_bytes) return fail(Reason::limit, "passed the limit of 64 MiB");
      if (json::is_object(item)) items_.emplace_back(item);
    }

    const json::Text cursor = json::member(page->json, "nextCursor");
    if (!json::is_string(cursor)) return done_(std::move(items_));
    json::OwnedText params = json::object_of({{"cursor", cursor}});
    // Some servers mark the last page by giving the same cursor again, or an empty one.
    if (params == request_.params || cursor == R"("")") return done_(std::move(items_));
    if (++pages_ >= most_pages) return fail(Reason::limit, "passed the limit of 1000 pages");
    request_.params = std::move(params);
    fetch();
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
  size_t bytes_ = 0;
  size_t pages_ = 0;
  Handle fetching_;
};

}  // namespace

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
    if (!is_declared && kind.method != tools.method) return done(Items());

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
