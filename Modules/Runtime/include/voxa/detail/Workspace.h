#pragma once

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// What a procedure works with. Its images stay where they were computed, and each is whole.
class Workspace {
public:
  /// The arguments must outlive it. Only a procedure that gives an image needs the last two.
  Workspace(Executor& executor, const Threads& threads, std::vector<Array>& inputs,
            std::vector<Array>* outputs = nullptr, const Box& box = {})
      : m_Executor(executor), m_Threads(threads), m_Inputs(inputs), m_Outputs(outputs), m_Box(box) {}

  /// An input that several graphs will read, and that is therefore kept on the device.
  Array Kept(std::size_t number);
  const std::vector<Array>& AllKept();
  const std::vector<Array>& Inputs() const { return m_Inputs; }

  /// Gives an input its pixels on the host too.
  void Show(std::size_t number) { Refresh(m_Inputs.at(number), m_Threads); }

  struct Result {
    Array image;
    std::vector<std::uint64_t> counts; ///< If the graph has any.
  };

  Result Run(const Graph& graph, std::vector<Array> images);

  /// As Executor::Step and Executor::Read. Between two reads the device works on by itself.
  std::vector<Array> Step(const Graph& graph, std::vector<Array> images) {
    return m_Executor.Step(graph, std::move(images));
  }
  std::vector<double> Read(const Array& table) { return m_Executor.Read(table); }

  /// For a procedure that takes steps, and whose parts also serve outside one.
  Executor& GetExecutor() const { return m_Executor; }

  /// Gives a result its pixels on the host too.
  void Show(Array& image) const { Refresh(image, m_Threads); }

  /// Answers questions about these images.
  Surveyor Survey(std::vector<Array> images);

  /// Computes the procedure's result, and gives the graph's counts.
  std::vector<std::uint64_t> Finish(const Graph& graph, std::vector<Array> images);

private:
  Executor& m_Executor;
  const Threads& m_Threads;
  std::vector<Array>& m_Inputs;
  std::vector<Array>* m_Outputs;
  Box m_Box;
};

/// Chooses a back end by the operation's graph, and runs its procedure there. If the device is lost with an
/// image that only it held, the CPU starts afresh.
RunReport RunProcedure(const Operation& operation, const RunOptions& options, std::vector<Array>& inputs,
                       std::vector<Array>* outputs, const Box& box);

} // namespace voxa::detail
