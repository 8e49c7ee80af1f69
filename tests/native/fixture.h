#pragma once

#include <csignal>
#include <cstdlib>
#include <map>
#include <string>

#include <ftw.h>
#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "core/path.h"
#include "core/text/strings.h"
#include "native/files/system_files.h"
#include "native/loop/loop.h"
#include "native/process/system_processes.h"

namespace interlude::native {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <typename T>
std::string message_of(const Result<T>& result) {
  return result ? "(it succeeded)" : result.error().message;
}

/// A real loop, and a temporary folder that is also the home.
class NativeTest : public ::testing::Test {
 protected:
  NativeTest() {
    signal(SIGPIPE, SIG_IGN);
    folder = files.canonical(mkdtemp(std::string(folder).data()));
    set_variable("HOME", folder);
    set_variable("SHELL", "/bin/false");
  }

  ~NativeTest() override {
    processes.wind_down();
    wait_until([this] { return processes.all_gone(); });
    for (const auto& [name, value] : saved_variables_) assign(name, value);
    const auto remove_one = [](const char* path, const struct stat*, int, FTW*) {
      return remove(path);
    };
    nftw(folder.c_str(), remove_one, 16, FTW_DEPTH | FTW_PHYS);
  }

  /// Turns the loop, and fails the test if that takes 30 seconds.
  void wait_until(const Callback<bool()>& done) {
    for (const Duration end = loop.now() + std::chrono::seconds(30); !done();) {
      ASSERT_LT(loop.now(), end) << "what was waited for did not happen";
      turn_for(Duration(5), done);
    }
  }

  void turn_for(Duration duration, const Callback<bool()>& unless = {}) {
    bool over = false;
    const Handle timer = loop.after(duration, [&] { over = true; });
    loop.run_until([&] { return over || (unless && unless()); });
  }

  /// The value that `start` gives to the callback that it is passed.
  template <typename T, typename Start>
  Result<T> await(const Start& start) {
    std::optional<Result<T>> outcome;
    const Handle work = start([&](Result<T> result) { outcome.emplace(std::move(result)); });
    EXPECT_FALSE(outcome) << "it called back from within the call";
    wait_until([&] { return outcome.has_value(); });
    return outcome ? std::move(*outcome) : Error{Reason::timeout, "no answer"};
  }

  Path at(std::string_view name) const { return Path(concat(folder, '/', name)); }

  Path put(std::string_view name, std::string_view content, mode_t mode = 0644) {
    EXPECT_TRUE(files.write(at(name), content));
    chmod(at(name).c_str(), mode);
    return at(name);
  }
  std::string script(std::string_view name, std::string_view body) {
    return put(name, concat("#!/bin/sh\n", body, '\n'), 0755);
  }
  std::string content(std::string_view name) {
    const auto text = files.read(at(name));
    return text ? text->value_or("") : "";
  }

  /// Until the test ends.
  void set_variable(const std::string& name, const std::optional<std::string>& value) {
    const char* old = std::getenv(name.c_str());
    saved_variables_.emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
    assign(name, value);
  }

  Loop loop;
  Reaper reaper{loop};
  SystemFiles files{loop};
  SystemProcesses processes{loop, reaper, files};
  Path folder = "/tmp/interlude-XXXXXX";

 private:
  static void assign(const std::string& name, const std::optional<std::string>& value) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

  std::map<std::string, std::optional<std::string>> saved_variables_;
};

/// Keeps all that a stream reports.
struct Recording {
  void listen_to(Stream& stream) {
    stream.start({[this](std::string_view piece) { bytes += piece; }, [this] { ++endings; },
                  [this] { ++drainings; }});
  }

  std::string bytes;
  int endings = 0;
  int drainings = 0;
};

inline void send(Stream& stream, std::string_view bytes) {
  stream.write({&bytes, 1});
}

}  // namespace interlude::native
