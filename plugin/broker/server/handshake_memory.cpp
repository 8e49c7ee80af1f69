#include "broker/server/handshake_memory.h"

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/text/encoding.h"
#include "core/text/strings.h"

namespace interlude::broker {
namespace {

constexpr json::Text handshake_file_version = "1";

json::Text text_of(mcp::HandshakeKind handshake_kind) {
  if (handshake_kind == mcp::HandshakeKind::unknown) return {};
  return handshake_kind == mcp::HandshakeKind::stateless ? R"("stateless")" : R"("handshake")";
}

}  // namespace

mcp::HandshakeKind HandshakeMemory::recall(const config::Entry& entry) const {
  const json::OwnedText table = read_table();
  if (table.empty()) return mcp::HandshakeKind::unknown;
  const json::Text stored = json::member(table, key_of(entry));
  for (const mcp::HandshakeKind handshake_kind :
       {mcp::HandshakeKind::handshake, mcp::HandshakeKind::stateless}) {
    if (stored == text_of(handshake_kind)) return handshake_kind;
  }
  return mcp::HandshakeKind::unknown;
}

void HandshakeMemory::remember(const config::Entry& entry, mcp::HandshakeKind handshake_kind) {
  json::OwnedText table = read_table();
  if (table.size() > 32 * limits::kibibyte) table = {};
  table = json::edited(table, {{key_of(entry), text_of(handshake_kind)}});
  (void)files_.write(path(),
                     json::object_of({{"version", handshake_file_version}, {"eras", table}}));
}

// A digest, since an entry may hold secrets. The week is in it so that hints lapse: the same entry
// runs a newer server after an upgrade.
std::string HandshakeMemory::key_of(const config::Entry& entry) const {
  const auto week = std::chrono::floor<std::chrono::weeks>(clock_.wall_time()).time_since_epoch();
  return hex(sha256(concat(week.count(), '\n', entry.folder, '\n', entry.definition)))
      .substr(0, 32);
}

Path HandshakeMemory::path() const {
  return host_.state_folder() / "eras.json";
}

json::OwnedText HandshakeMemory::read_table() const {
  const auto content = files_.read(path());
  if (!content || !*content) return {};
  const auto file = json::validate(**content);
  if (!file || json::member(*file, "version") != handshake_file_version) return {};
  return json::OwnedText(json::member(*file, "eras"));
}

}  // namespace interlude::broker
