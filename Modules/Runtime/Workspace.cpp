#include "voxa/detail/Workspace.h"

#include "Core/Counts.h"
#include "Core/DeviceErrors.h"
#include "voxa/detail/Measurement.h"

namespace voxa::detail {

Array Workspace::Kept(std::size_t number) {
  m_Executor.Keep(m_Inputs.at(number));
  return m_Inputs[number];
}

const std::vector<Array>& Workspace::AllKept() {
  std::for_each(m_Inputs.begin(), m_Inputs.end(), [&](Array& input) { m_Executor.Keep(input); });
  return m_Inputs;
}

Workspace::Result Workspace::Run(const Graph& graph, std::vector<Array> images) {
  const std::vector<Array> outputs = m_Executor.Hold(graph, images);
  return {outputs[0], CountsAmong(outputs)};
}

Surveyor Workspace::Survey(std::vector<Array> images) {
  return [&executor = m_Executor, images = std::move(images)](const Question& question) mutable {
    return SurveyOn(executor, images, false)(question);
  };
}

std::vector<std::uint64_t> Workspace::Finish(const Graph& graph, std::vector<Array> images) {
  m_Executor.Run(graph, images, *m_Outputs, m_Box);
  std::vector<std::uint64_t> counts = CountsAmong(*m_Outputs);
  m_Outputs->resize(1);
  return counts;
}

RunReport RunProcedure(const Operation& operation, const RunOptions& options, std::vector<Array>& inputs,
                       std::vector<Array>* outputs, const Box& box) {
  Executor executor(operation, options, inputs, box);
  Workspace workspace(executor, options.threads, inputs, outputs, box);
  try {
    operation.procedure.value().run(workspace);
  } catch (const DeviceError&) {
    if (options.request.isStrict || executor.Report().backend != Backend::CPU) {
      throw;
    }
    operation.procedure.value().run(workspace);
  }
  return executor.Report();
}

} // namespace voxa::detail
