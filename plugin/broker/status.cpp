#include "broker/status.h"

namespace interlude::broker {

const char* name_of(ServerStatus::State state) {
  switch (state) {
    case ServerStatus::State::stopped: return "stopped";
    case ServerStatus::State::starting: return "starting";
    case ServerStatus::State::running: return "running";
    case ServerStatus::State::failed: return "failed";
    case ServerStatus::State::disabled: return "disabled";
    case ServerStatus::State::untrusted: return "untrusted";
  }
  return "";
}

}  // namespace interlude::broker
