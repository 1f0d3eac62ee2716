// Runs whole operations on the executor.

#include <numeric>
#include <utility>

#include "Core/EngineFacts.h"
#include "Runtime/Borrowed.h"
#include "voxa/detail/HostMemory.h"
#include "voxa/detail/LoopState.h"
#include "voxa/detail/Measurement.h"
#include "voxa/detail/Workspace.h"

namespace voxa::detail {
namespace {

bool ChangesNothing(const Operation& operation, const Array& input, const Array& output) {
  return input.host.host == output.host.host && !input.hostIsStale && operation.nodes.size() == 1 &&
         operation.nodes[0].engine.Facts().onlyConverts && operation.OutputFormat() == input.host.format;
}

void RunSurveyed(const Survey& survey, Executor& executor, std::vector<Array>& inputs,
                 std::vector<Array>& outputs, const Box& box) {
  const Graph graph = survey.plan(survey.measure(SurveyOn(executor, inputs, true)));
  std::vector<std::size_t> first(graph.inputs.size());
  std::iota(first.begin(), first.end(), 0);
  Borrowed read(inputs, first);
  executor.Run(graph, read.arrays, outputs, box);
  if (survey.review) {
    std::vector<Array> result = {outputs[0]};
    survey.review(SurveyOn(executor, result, true));
  }
}

} // namespace

LoopState::LoopState(const Operation& operation, const RunOptions& runOptions,
                     std::vector<Array>& inputArrays, const Array& result)
    : options(runOptions),
      inputs(inputArrays),
      output(result.host),
      executor(operation, options, inputs, output.box),
      advance(operation.loop.value().advance) {
  executor.Reuse(result);
}

void LoopState::Show() {
  interim = {};
  EnsureHostBuffer(output);
  executor.Fetch(image, output, table);
}

Array LoopState::Finish() {
  executor.Await(image);
  Array result{output, image.hostIsStale && options.delivery != Delivery::Host ? image.device : nullptr};
  result.hostIsStale = result.device && options.delivery == Delivery::Device;
  if (!result.hostIsStale) {
    Show();
    result.host = output;
  }
  return result;
}

RunReport Execute(const Operation& operation, const RunOptions& options, std::vector<Array>& inputs,
                  std::vector<Array>& outputs, const Box& box) {
  outputs.resize(std::max<std::size_t>(outputs.size(), 1));
  if (const std::optional<Loop>& loop = operation.loop) {
    if (!outputs[0].host.HasPixels()) {
      outputs[0].host = {operation.OutputFormat(), box, nullptr, nullptr, inputs[0].host.batch};
    }
    LoopState state(operation, options, inputs, std::exchange(outputs[0], {}));
    loop->begin(state);
    for (std::uint64_t iteration = 0; iteration < loop->count; ++iteration) {
      state.advance(state);
    }
    if (loop->end) {
      loop->end(state);
    }
    outputs = {state.Finish()};
    return state.executor.Report();
  }
  if (operation.procedure) {
    return RunProcedure(operation, options, inputs, &outputs, box);
  }
  if (!options.request.isStrict && ChangesNothing(operation, inputs[0], outputs[0])) {
    outputs[0] = inputs[0];
    RunReport report{Backend::CPU, "", "in place, there was nothing to change"};
    report.cause = Cause::NothingToDo;
    return report;
  }
  Executor executor(operation, options, inputs, box);
  if (operation.survey) {
    RunSurveyed(*operation.survey, executor, inputs, outputs, box);
  } else {
    executor.Run(operation, inputs, outputs, box);
  }
  return executor.Report();
}

} // namespace voxa::detail
