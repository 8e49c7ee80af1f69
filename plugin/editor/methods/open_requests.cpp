#include "editor/methods/open_requests.h"

#include <utility>

namespace interlude::editor {

void OpenRequests::open(rpc::Reply reply, const Callback<Handle(Finish)>& start, Wrap wrap) {
  const json::OwnedText key = rpc::id_key(reply.id());
  if (open_.contains(key)) {
    return reply.error(rpc::code::invalid_request,
                       "A request with this id is still open. Give each request its own id.");
  }
  open_.emplace(key, Open{std::move(reply), wrap});
  Handle work = start([this, key](const Result<rpc::Answer>& ending) {
    if (ending) return finish(key, *ending);
    finish(key, {.is_error = true, .json = rpc::error_object(ending.error())});
  });
  if (const auto open = open_.find(key); open != open_.end()) open->second.work = std::move(work);
}

void OpenRequests::cancel(json::Text id) {
  const json::OwnedText error =
      rpc::error_object(rpc::code::request_cancelled, "The request was cancelled.");
  finish(rpc::id_key(id), {.is_error = true, .json = error});
}

void OpenRequests::fail_all(const Error& error) {
  const json::OwnedText object = rpc::error_object(error);
  while (!open_.empty()) finish(open_.begin()->first, {.is_error = true, .json = object});
}

void OpenRequests::finish(const std::string& key, const rpc::Answer& ending) {
  const auto node = open_.extract(key);
  if (!node) return;
  Open& open = node.mapped();
  // Progress has to end before the answer, and the answer's text outlives the work.
  open.work.reset();
  open.wrap&& ending.is_error ? open.reply.result(open.wrap(ending)) : open.reply.answer(ending);
}

}  // namespace interlude::editor
