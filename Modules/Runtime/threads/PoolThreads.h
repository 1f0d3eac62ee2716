#pragma once

#include <functional>
#include <memory>

namespace voxa::detail {

/// Threads borrowed from ITK's pool for a series of parallel loops, which come from one caller at a time.
///
/// Waking the pool for each loop, and then the caller, takes as long as a pass over a small image. So a
/// helper lingers for the next loop before it goes back, and the caller does whatever no helper has begun.
class PoolThreads {
public:
  PoolThreads();
  PoolThreads(const PoolThreads&) = delete;
  PoolThreads& operator=(const PoolThreads&) = delete;
  ~PoolThreads();

  /// As Threads::run. `body` must not throw.
  void Run(int workers, const std::function<void(int)>& body);

private:
  struct SharedLoop;

  std::shared_ptr<SharedLoop> m_Loop; ///< Helpers that start late outlive this object.
};

} // namespace voxa::detail
