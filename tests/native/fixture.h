#pragma once

#include <csignal>
#include <filesystem>
#include <map>
#include <string>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "core/path.h"
#include "core/text/strings.h"
#include "native/files/system_files.h"
#include "native/loop/pipe_stream.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"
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
    ignore_broken_pipes();
    const Path pattern = Path(std::filesystem::temp_directory_path().string()) / "interlude-XXXXXX";
    folder = files.canonical(FileCall(uv_fs_mkdtemp, pattern.c_str()).path);
    set_variable("HOME", folder);
    set_variable("USERPROFILE", folder);
    set_variable("SHELL", "/bin/false");
  }

  ~NativeTest() override {
    children->wind_down();
    wait_until([this] { return children->all_gone(); });
    for (const auto& [name, value] : saved_variables_) assign(name, value);
    std::error_code ignored;
    std::filesystem::remove_all(folder.str(), ignored);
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

  Path put(std::string_view name, std::string_view content, int mode = 0644) {
    EXPECT_TRUE(files.write(at(name), content));
    EXPECT_TRUE(FileCall(uv_fs_chmod, at(name).c_str(), mode));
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
    saved_variables_.emplace(name, own_variable(name.c_str()));
    assign(name, value);
  }

  Loop loop;
  SystemFiles files{loop};
  std::unique_ptr<Children> children = Children::make(loop, files);
  SystemProcesses processes{loop, *children};
  Path folder;

 private:
  static void ignore_broken_pipes() {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
  }

  static void assign(const std::string& name, const std::optional<std::string>& value) {
    value ? uv_os_setenv(name.c_str(), value->c_str()) : uv_os_unsetenv(name.c_str());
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
