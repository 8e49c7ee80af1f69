#include "broker/server/handshake_hints.h"

#include "core/limits.h"
#include "core/text/encoding.h"

namespace interlude::broker {
namespace {

constexpr const char* hints_file = "eras.json";
constexpr json::Text hints_version = "1";

json::Text text_of(mcp::HandshakeKind kind) {
  if (kind == mcp::HandshakeKind::unknown) return {};
  return kind == mcp::HandshakeKind::stateless ? R"("stateless")" : R"("handshake")";
}

// A digest, since an entry may hold secrets. The week is in it so that hints lapse: the same entry
// runs a newer server after an upgrade.
std::string hint_key(const Clock& clock, const config::Entry& entry) {
  const auto week = std::chrono::floor<std::chrono::weeks>(clock.wall_time()).time_since_epoch();
  return hex(sha256(concat(week.count(), '\n', entry.folder, '\n', entry.definition)))
      .substr(0, 32);
}

/// Empty if there are none that this version reads.
json::OwnedText read_hints(Ports ports) {
  const auto content = ports.files.read(ports.host.state_folder() / hints_file);
  if (!content || !*content) return {};
  const auto file = json::validate(**content);
  if (!file || json::member(*file, "version") != hints_version) return {};
  return json::OwnedText(json::member(*file, "eras"));
}

}  // namespace

mcp::HandshakeKind recall_handshake(Ports ports, const config::Entry& entry) {
  using enum mcp::HandshakeKind;
  const json::OwnedText hints = read_hints(ports);
  const json::Text hint = hints.empty() ? "" : json::member(hints, hint_key(ports.clock, entry));
  return hint == text_of(handshake) ? handshake : hint == text_of(stateless) ? stateless : unknown;
}

void remember_handshake(Ports ports, const config::Entry& entry, mcp::HandshakeKind kind) {
  json::OwnedText hints = read_hints(ports);
  if (hints.size() > 32 * limits::kibibyte) hints = {};
  hints = json::edited(hints, {{hint_key(ports.clock, entry), text_of(kind)}});
  (void)ports.files.write(ports.host.state_folder() / hints_file,
                          json::object_of({{"version", hints_version}, {"eras", hints}}));
}

}  // namespace interlude::broker
