#include "Runtime/threads/PoolThreads.h"

#include <itkThreadPool.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace voxa::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Covers a loop's slowest thread, and the caller's work between two loops.
constexpr std::chrono::microseconds kLinger{500};

/// After this a helper goes back between two loops, so that the pool's other users get their turn.
constexpr std::chrono::milliseconds kLongestStay{10};

/// Waits without sleeping, and says whether the condition came to hold in time.
template <typename Condition>
bool LingerUntil(const Condition& holds) {
  const Clock::time_point end = Clock::now() + kLinger;
  while (!holds()) {
    if (Clock::now() > end) {
      return false;
    }
    std::this_thread::yield();
  }
  return true;
}

} // namespace

/// The loop in hand. Its body is only read by a thread that has claimed a worker's part, which keeps it
/// alive.
struct PoolThreads::SharedLoop {
  void Work() {
    for (int left = unclaimed; left > 0; left = unclaimed) {
      if (unclaimed.compare_exchange_weak(left, left - 1)) {
        (*body)(left - 1);
        if (--unfinished == 0) {
          const std::lock_guard lock(mutex);
          finished.notify_one();
        }
      }
    }
  }

  void Help() {
    const Clock::time_point end = Clock::now() + kLongestStay;
    do {
      do {
        Work();
      } while (Clock::now() < end && LingerUntil([&] { return unclaimed > 0 || isDismissed; }) &&
               !isDismissed);
    } while (!TryToLeave());
  }

  /// A loop that was posted just now may have counted on this helper.
  bool TryToLeave() {
    --helpers;
    const bool isNeeded = unclaimed > 0;
    helpers += isNeeded ? 1 : 0;
    return !isNeeded;
  }

  const std::function<void(int)>* body = nullptr;
  std::atomic<int> unclaimed{0};
  std::atomic<int> unfinished{0};
  std::atomic<int> helpers{0}; ///< Working, lingering, or still in the pool's queue.
  std::atomic<bool> isDismissed{false};
  std::mutex mutex;
  std::condition_variable finished;
};

PoolThreads::PoolThreads() : m_Loop(std::make_shared<SharedLoop>()) {}

PoolThreads::~PoolThreads() {
  m_Loop->isDismissed = true;
}

void PoolThreads::Run(int workers, const std::function<void(int)>& body) {
  SharedLoop& loop = *m_Loop;
  loop.body = &body;
  loop.unfinished = workers;
  loop.unclaimed = workers;
  try {
    for (; loop.helpers < workers - 1 && loop.unclaimed > 0; ++loop.helpers) {
      itk::ThreadPool::GetInstance()->AddWork([shared = m_Loop] { shared->Help(); });
    }
  } catch (const std::bad_alloc&) {
    // The loop has begun, and fewer threads can finish it.
  }
  loop.Work();
  const auto isFinished = [&] { return loop.unfinished == 0; };
  if (!LingerUntil(isFinished)) {
    std::unique_lock lock(loop.mutex);
    loop.finished.wait(lock, isFinished);
  }
}

} // namespace voxa::detail
