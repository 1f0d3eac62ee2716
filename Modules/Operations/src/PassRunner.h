#pragma once

#include "Pacer.h"
#include "Processor.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// The operation as this processor can run it: a window that it does not take whole becomes a pass an axis.
Operation Lower(const Operation& operation, const Processor& processor);

/// Runs a job's passes on one processor, slab by slab.
class PassRunner {
public:
  /// `deviceSlowness` scales the cost table's figure for a device. The CPU has none.
  PassRunner(const Job& job, const Box& bounds, Processor& processor, std::optional<double> deviceSlowness);

  const Operation& GetOperation() const { return m_Operation; }

  void Run(const Volume& input, const std::vector<Volume>& operands, const Volume& output, const Box& slab);

  void CheckIn() const { m_Pacer.CheckIn(); }

private:
  Box m_Bounds;
  Processor& m_Processor;
  Operation m_Operation;
  Pacer m_Pacer;
};

} // namespace voxa::detail
