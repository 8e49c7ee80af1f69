#include "native/posix/freedesktop/session_bus.h"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <sys/stat.h>
#include <unistd.h>

#include "core/text/strings.h"
#include "native/process/environment.h"

namespace interlude::native::session_bus {
namespace {

bool is_discovered = false;

/// A D-Bus address gives meaning to several signs, and lets any byte be escaped.
std::string address_of(const std::string& path) {
  std::string text = "unix:path=";
  for (const unsigned char byte : path) {
    std::array<char, 4> piece{};
    const bool is_plain = byte == '/' || (byte >= 'a' && byte <= 'z');
    std::snprintf(piece.data(), piece.size(), is_plain ? "%c" : "%%%02x", byte);
    text += piece.data();
  }
  return text;
}

}  // namespace

void discover() {
  if (!first_variable({variable}).empty()) return;
  std::string folder = first_variable({"XDG_RUNTIME_DIR"});
  if (folder.empty()) folder = concat("/run/user/", geteuid());
  const std::string path = folder + "/bus";
  struct stat found{};
  if (stat(path.c_str(), &found) != 0 || !S_ISSOCK(found.st_mode) || found.st_uid != geteuid()) {
    return;
  }
  is_discovered = setenv(variable, address_of(path).c_str(), 1) == 0;
}

bool was_discovered() {
  return is_discovered;
}

std::string address() {
  const std::string named = first_variable({variable});
  return named.find("autolaunch:") == std::string::npos ? named : "";
}

}  // namespace interlude::native::session_bus
