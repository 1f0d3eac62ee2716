// Turns a survey's questions into graphs.

#include <algorithm>
#include <cmath>

#include "Core/Counts.h"
#include "Engines/statistics/Blocks.h"
#include "Runtime/Borrowed.h"
#include "voxa/detail/Measurement.h"

namespace voxa::detail {
namespace {

using Kind = Formula::Kind;

/// The image, and then any mask.
std::vector<std::size_t> InputsOf(const Sample& sample) {
  return sample.mask ? std::vector{sample.image, *sample.mask} : std::vector{sample.image};
}

Blocks BlocksOf(const Sample& sample, const std::vector<Array>& inputs) {
  return Blocks(sample.region.value_or(inputs[sample.image].host.box));
}

/// It reads the values `read` of a graph.
void AddQuestion(Graph& graph, const std::vector<Value>& read, const Question& question,
                 const Blocks& blocks) {
  const Sample& sample = question.sample;
  // A mask that is only compared with 0 need not keep all its digits.
  const PixelType mask = graph.Format(read.back()).type;
  const bool fitsFloat = FitsFloat(graph.Format(read[0]).type) &&
                         (FitsFloat(mask) || (Traits(mask).isInteger && !sample.maskValue));
  Formula formula(fitsFloat ? PixelType::Float32 : PixelType::Float64);
  Formula::Term value = formula.Pixel();
  Formula::Term isUsed = formula.Constant(1);
  if (sample.mask) {
    const Formula::Term label = formula.Pixel(1);
    isUsed = sample.maskValue ? formula.Apply(Kind::IsEqual, label, formula.Constant(*sample.maskValue))
                              : formula.IsGreater(formula.Apply(Kind::Abs, label), formula.Constant(0));
    value = formula.Select(isUsed, value, formula.Constant(NAN));
  }
  if (sample.skipsZeros) {
    const Formula::Term isZero = formula.Apply(Kind::IsEqual, value, formula.Constant(0));
    isUsed = formula.Apply(Kind::IsEqual, isZero, formula.Constant(0));
    value = formula.Select(isUsed, value, formula.Constant(NAN));
  }
  if (sample.skipsInfinities && !Traits(sample.type).isInteger) {
    const Formula::Term isFinite = formula.IsFinite(value);
    value = formula.Select(isFinite, value, formula.Constant(NAN));
  }
  if (sample.clip) {
    value = formula.Clamp(value, (*sample.clip)[0], (*sample.clip)[1]);
  }
  if (question.bins) {
    graph.Add(BlockHistogram{blocks, std::move(formula), value, *question.bins}, read, {PixelType::UInt32});
    graph.AddCounts(CountOf(*question.bins));
  } else {
    graph.Add(BlockMoments{blocks, std::move(formula), value, isUsed, question.needsSums}, read,
              BlockMoments::kFormat);
  }
}

} // namespace

void Answer::Add(const Answer& other) {
  moments.Add(other.moments);
  counts.resize(std::max(counts.size(), other.counts.size()));
  std::transform(other.counts.begin(), other.counts.end(), counts.begin(), counts.begin(), std::plus());
}

Surveyor SurveyOn(Executor& executor, std::vector<Array>& inputs, bool often) {
  return [&executor, &inputs, often](const Question& question) {
    const Blocks blocks = BlocksOf(question.sample, inputs);
    Borrowed read(inputs, InputsOf(question.sample));
    Graph graph(read.arrays[0].host.format);
    if (question.sample.mask) {
      graph.AddInput(read.arrays[1].host.format);
    }
    AddQuestion(graph, graph.inputs, question, blocks);
    for (Array& array : read.arrays) {
      if (often && array.host.box == blocks.region) {
        executor.Keep(array);
      }
    }
    const std::vector<Array> outputs = executor.Measure(graph, read.arrays);
    const Volume& moments = outputs[0].host;
    return question.bins ? Answer{{}, ReadCounts(outputs[1].host)}
                         : Answer{MergeBlocks(moments.host, moments.Bytes(), question.needsSums), {}};
  };
}

Operation Measuring(const Sample& sample, int passes, const std::vector<Array>& inputs) {
  const Blocks blocks = BlocksOf(sample, inputs);
  Operation operation{Graph(inputs[0].host.format)};
  std::for_each(inputs.begin() + 1, inputs.end(),
                [&](const Array& input) { operation.AddSecondImage({input.host.WithoutPixels()}); });
  AddQuestion(operation, InputsOf(sample), {sample}, blocks);
  operation.survey = {passes - 1, {}, {}};
  operation.grid.emplace().size = blocks.Bounds().size;
  return operation;
}

} // namespace voxa::detail
