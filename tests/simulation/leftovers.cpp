#include "leftovers.h"

#include <algorithm>
#include <set>

#include "core/json/json_text.h"
#include "support/raw_json.h"

namespace interlude::simulation {
namespace {

void require_none(Context& context, size_t count, std::string_view what) {
  context.journal.require(count == 0, "(5) left over: ", count, ' ', what);
}

bool is_for_listening(const HttpRequest& request) {
  return request.method == "GET" ||
         json::member(RawJson(request.body), "method") == R"("subscriptions/listen")";
}

}  // namespace

void check_idle(Context& context) {
  const testing::FakePorts& world = context.world;
  require_none(context, world.clock.pending(), "timers");
  require_none(context, world.pages.sites.size(), "listening ports");
  // A front that runs holds one, by which `interlude status` knows that it does.
  const auto fronts = std::ranges::count_if(world.files.contents, [](const auto& file) {
    return Path(file.first).parent().name() == "running";
  });
  require_none(context, world.files.locks() - fronts, "locks");

  std::set<std::string> servers;
  for (const auto& child : world.processes.children) {
    const bool is_extra = child->running() && !servers.insert(child->command.program).second;
    context.journal.require(!is_extra, "(5) left over: a second process of ",
                            child->command.program);
  }
  for (const auto& exchange : world.http.pending()) {
    const HttpRequest& request = exchange->request;
    const bool is_extra = !is_for_listening(request) || !servers.insert(request.url).second;
    context.journal.require(!is_extra, "(5) left over: ", request.method, ' ', request.body);
  }
}

void check_gone(Context& context) {
  check_idle(context);
  require_none(context, context.world.files.locks(), "locks");
  require_none(context, context.world.processes.running(), "processes");
  require_none(context, context.world.http.pending().size(), "HTTP exchanges");
  require_none(context, context.world.files.watched(), "watched files");
}

}  // namespace interlude::simulation
