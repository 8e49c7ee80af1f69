#include "native/loop/worker.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace interlude::native {

struct Worker::Shared {
  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return wake == nullptr || !queued.empty(); });
      if (wake == nullptr) return;
      const auto job = queued.extract(queued.begin());
      busy = true;
      lock.unlock();
      shielded(job.mapped());
      lock.lock();
      busy = false;
      finished.push_back(job.key());
      if (wake != nullptr) uv_async_send(wake);
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::map<uint64_t, Job> queued;
  std::vector<uint64_t> finished;
  bool busy = false;
  /// Null once the Worker has gone.
  uv_async_t* wake = nullptr;
};

Worker::Worker(Loop& loop) : loop_(loop), shared_(std::make_shared<Shared>()) {}

Worker::~Worker() {
  std::unique_lock lock(shared_->mutex);
  shared_->wake = nullptr;
  shared_->changed.notify_all();
  shared_->changed.wait_for(lock, Duration(300), [this] { return !shared_->busy; });
}

Handle Worker::enqueue(Job job, Callback<void()> done) {
  const std::lock_guard lock(shared_->mutex);
  if (!wake_) {
    std::thread([shared = shared_] { shared->work(); }).detach();
    wake_ = {this, uv_async_init, loop_.raw(),
             &Forward<&Worker::report_finished>::call<uv_async_t>};
    shared_->wake = wake_.get();
  }
  const uint64_t number = next_number_++;
  waiting_.emplace(number, std::move(done));
  shared_->queued.emplace(number, std::move(job));
  shared_->changed.notify_all();
  return Handle([this, number] {
    waiting_.extract(number);
    const std::lock_guard cancelling(shared_->mutex);
    shared_->queued.erase(number);
  });
}

void Worker::report_finished() {
  std::unique_lock lock(shared_->mutex);
  const std::vector<uint64_t> finished = std::exchange(shared_->finished, {});
  lock.unlock();
  for (const uint64_t number : finished) {
    if (const auto done = waiting_.extract(number)) shielded(done.mapped());
  }
}

}  // namespace interlude::native
