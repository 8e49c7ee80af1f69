#pragma once

#include <memory>
#include <optional>

#include "core/result.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// A thread for calls that block, made on first use. Jobs run in order. libuv's pool is not used,
/// because it is joined at exit, and a locked keyring can keep a job waiting for ever.
class Worker {
 public:
  /// Runs on the thread, so it must own all that it touches.
  using Job = Callback<void()>;

  explicit Worker(Loop& loop);
  /// Gives a job that has begun a moment to end, and then leaves the thread behind.
  ~Worker();

  /// `done` gets the result on the loop. Dropping the handle skips work that has not begun.
  template <typename T, typename Work>
  Handle run(Work work, Callback<void(T)> done) {
    const auto result = std::make_shared<std::optional<T>>();
    return enqueue([work = std::move(work), result] { result->emplace(work()); },
                   [done = std::move(done), result] { done(std::move(result->value())); });
  }

  /// As `run`, but `done` gets `late` if there is no result after `patience`.
  template <typename T>
  Handle run_within(Duration wait_time, Error late, Result<T> (*work)(),
                    Callback<void(Result<T>)> done) {
    struct Race {
      Handle answer;
      Handle deadline;
    };
    auto race = std::make_unique<Race>();
    const Callback<void(Result<T>)> finish = [&race = *race,
                                              done = std::move(done)](Result<T> outcome) {
      race = {};
      done(std::move(outcome));
    };
    race->answer = run(work, finish);
    race->deadline = loop_.after(wait_time, [finish, late = std::move(late)] { finish(late); });
    return Handle::owning(std::move(race));
  }

 private:
  struct Shared;

  Handle enqueue(Job job, Callback<void()> done);
  void report_finished();

  Loop& loop_;
  std::shared_ptr<Shared> shared_;
  UvHandle<uv_async_t> wake_;
  std::map<uint64_t, Callback<void()>> waiting_;
  uint64_t next_number_ = 0;
};

}  // namespace interlude::native
