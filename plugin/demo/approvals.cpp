#include "demo/approvals.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "demo/page.h"

namespace interlude::demo {

Result<std::shared_ptr<Approval>> Approvals::offer(std::string_view purpose) {
  if (site_.port == 0) {
    auto site = pages_.serve(0, [this](const PageRequest& request) { return respond(request); });
    if (!site) return site.error();
    site_ = std::move(*site);
  }

  constexpr size_t secret_bytes = 16;
  auto approval = std::make_shared<Approval>();
  approval->id = hex(host_.random_bytes(secret_bytes));
  approval->path = concat("/approve/", hex(host_.random_bytes(secret_bytes)));
  approval->url = concat("http://127.0.0.1:", site_.port, approval->path);
  approval->purpose = purpose;

  if (kept_.size() == most_kept) kept_.pop_front();
  kept_.push_back(approval);
  return approval;
}

std::shared_ptr<Approval> Approvals::find(std::string_view id) const {
  const auto found = std::ranges::find(kept_, id, &Approval::id);
  return found == kept_.end() ? nullptr : *found;
}

PageResponse Approvals::respond(const PageRequest& request) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  const auto found = std::ranges::find(kept_, path, &Approval::path);
  if (found == kept_.end()) return {.status = 404, .html = missing_page()};

  // Browsers and link previews fetch pages unasked, so only the button's POST approves.
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): its listeners may drop it.
  const std::shared_ptr<Approval> approval = *found;
  const auto reached =
      request.method == "POST" ? Approval::Stage::approved : Approval::Stage::viewed;
  if (reached > approval->stage) {
    approval->stage = reached;
    approval->advanced.notify();
  }
  const bool approved = approval->stage == Approval::Stage::approved;
  return {.html = approved ? approved_page() : asking_page(approval->purpose)};
}

}  // namespace interlude::demo
