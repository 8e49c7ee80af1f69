#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "editor/editor_front.h"
#include "fake_peer.h"
#include "rpc/framing.h"
#include "support/fake_person.h"
#include "support/fake_ports.h"
#include "support/raw_json.h"

namespace interlude::testing {

using std::chrono::milliseconds;
using std::chrono::seconds;
using Strings = std::vector<std::string>;

inline const std::string done_result = R"({"content":[]})";
inline const std::string no_such_method = R"({"code":-32601,"message":"Method not found"})";

/// A link to one page, with a query that tells it from its kin.
inline std::string link_to(std::string_view page, int number = 0) {
  return concat("https://login.example.com/", page, "?n=", number);
}

/// The real backend on fake ports and virtual time, between an editor and a server named "mail"
/// that the test plays.
class Scenario {
 public:
  struct Setup {
    std::string revision = "2025-11-25";
    std::string settings = "{}";
    std::string entry = R"({"command":"mail-server"})";
    std::string capabilities = R"({"experimental":{"interlude":{"protocol":1,"forms":true}}})";
  };

  Scenario() : Scenario(Setup()) {}
  explicit Scenario(const Setup& setup);

  void configure(const std::string& entry, const std::string& settings = "{}");
  void pass(Duration time) { world.clock.advance(time); }
  FakeChild& process() const { return world.processes.last(); }

  /// Each gives the id of the editor's request.
  std::string ask(std::string_view method, RawJson params = "{}");
  std::string call(int number = 0);
  /// A call that the server has refused with this error.
  std::string refused_call(RawJson error, int number = 0);
  /// Makes one call go through, so that the server can speak first.
  void connect();

  /// The interactions that are in this state, oldest first, as the adapter was told.
  Strings interactions(std::string_view state) const;
  /// The one question that is before the user.
  std::string prompt() const;
  std::string answer(const std::string& interaction, std::string_view choice, RawJson values = {});
  /// Says yes to the prompt.
  void consent() { answer(prompt(), "open"); }
  void retry();

  FakePorts world;
  FakeBrowser browser{world.clock};
  FakeStream editor_stream{world.clock};
  FakePeer editor{world.clock};
  FakePeer server{world.clock};
  std::optional<int> exit_status;

 private:
  void play_server(const std::string& revision);

  std::map<uint64_t, std::string> interactions_;
  editor::EditorFront front_;
};

// What servers say.
std::string interaction_required(std::string_view id, const std::string& url);
std::string url_elicitation(std::string_view id, const std::string& url);
std::string urls_required(const Strings& elicitations);
void report_progress(FakePeer& server, const FakePeer::Heard& request, int percent);
void report_complete(FakePeer& server, std::string_view id);

}  // namespace interlude::testing
