#include "voxa/detail/Chain.h"

#include <chrono>
#include <cmath>
#include <utility>

#include "voxa/detail/HostMemory.h"
#include "voxa/detail/operations/Pointwise.h"

namespace voxa::detail {
namespace {

Arguments WithDefaults(const Call& call) {
  Arguments arguments = call.arguments;
  for (const Parameter& parameter : call.step->parameters) {
    if (!arguments.Has(parameter.name) && parameter.IsRequired()) {
      throw ArgumentError(parameter.name + " must be given");
    }
    if (!arguments.Has(parameter.name) && parameter.fallback) {
      arguments.Set(parameter, {*parameter.fallback});
    }
  }
  return arguments;
}

/// Rounding would turn a NaN into 0, so it is the type of the final pixels that counts.
void RequireStorable(const Step& step, const Arguments& arguments, PixelType type) {
  for (const Parameter& parameter : step.parameters) {
    if (parameter.allowsNaN && Traits(type).isInteger && std::isnan(arguments.Number(parameter.name))) {
      throw ArgumentError(parameter.name + " is NaN, which is no value of " + TypeName(type));
    }
  }
}

PixelType OutputType(Yields yields, PixelType input, const Arguments& arguments, bool isItkExact) {
  const PixelType real = FitsFloat(input) ? PixelType::Float32 : PixelType::Float64;
  switch (yields) {
    case Yields::Rounded:
      return isItkExact ? input : real;
    case Yields::Same:
      return input;
    case Yields::Float:
      return PixelType::Float32;
    case Yields::Evolved:
    case Yields::Real:
      return real;
    case Yields::Mask:
      return PixelType::UInt8;
    case Yields::Chosen:
      break;
  }
  return static_cast<PixelType>(arguments.Number("to"));
}

} // namespace

Chain::Chain(const std::vector<Call>& calls, const ImageFacts& images, bool isItkExact) {
  ImageFacts now = images;
  PixelType promised = images.input; // What the pixels are to be in the end, though they may be real for now.
  for (const Call& call : calls) {
    const Step& step = *call.step;
    if (step.takes == Takes::Stored) {
      RoundTo(promised, now);
    }
    try {
      const Arguments arguments = WithDefaults(call);
      RequireStorable(step, arguments, promised);
      now.output = OutputType(step.yields, now.input, arguments, isItkExact);
      Operation operation = step.describe(now, arguments, isItkExact);
      const PixelType type = now.output;
      now = operation.grid.value_or(now);
      now.output = type;
      m_Stages.push_back({&step, arguments, std::move(operation)});
    } catch (const ArgumentError& error) {
      throw ArgumentError(step.name + ": " + error.what());
    } catch (const Error& error) {
      throw Error(step.name + ": " + error.what());
    }
    promised = step.KeepsType() && !isItkExact ? promised : now.output;
    m_KeepsType = m_KeepsType && step.KeepsType() && promised == images.input;
    now.input = now.output;
  }
  RoundTo(promised, now);
  m_Output = now;
}

/// Within the last stage where it can, so that the real pixels only ever exist a slab at a time.
void Chain::RoundTo(PixelType type, ImageFacts& images) {
  images.output = type;
  if (images.input != type && m_Stages.back().operation.loop) {
    m_Stages.push_back({m_Stages.back().step, {}, Rounding(images)});
  } else if (images.input != type) {
    Operation& last = m_Stages.back().operation;
    last.Add(Rounding(images).passes.front().engine, {last.Last()}, {type});
  }
  images.input = type;
}

PixelFormat Chain::OutputFormat() const {
  return m_Stages.back().operation.passes.back().output;
}

Chain::Result Chain::Run(MirroredVolume input, MirroredVolume& output, const Options& options) const {
  std::vector<Job> jobs;
  for (const Stage& stage : m_Stages) {
    const bool isLast = &stage == &m_Stages.back();
    const bool downloads = isLast && !options.endsOnDevice;
    // Steps that keep the grid work on whatever box they are given.
    const Box box = isLast                 ? output.host.box
                    : stage.operation.grid ? stage.operation.grid->Bounds()
                    : jobs.empty()         ? input.host.box
                                           : jobs.back().box;
    jobs.push_back({stage.operation, box, options.request, options.threads,
                    downloads ? Delivery::Host : Delivery::Device, nullptr, nullptr, nullptr,
                    options.endsOnDevice});
  }
  for (std::size_t index = 1; index < jobs.size(); ++index) {
    jobs[index - 1].lookAhead = [&, index] { return EstimateChain(jobs[index], jobs[index - 1].box); };
  }

  Result result;
  MirroredVolume current = std::move(input);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto start = std::chrono::steady_clock::now();
    const Step& step = *m_Stages[index].step;
    Job& job = jobs[index];
    Tally tally;
    job.tally = step.yields == Yields::Chosen ? &tally : nullptr;
    if (options.progress) {
      job.progress = [&](double fraction) {
        options.progress(step.name,
                         (static_cast<double>(index) + fraction) / static_cast<double>(jobs.size()));
      };
    }
    const bool isLast = index + 1 == jobs.size();
    MirroredVolume next =
        isLast ? std::exchange(output, {})
               : MirroredVolume{AllocateHostVolume(job.operation.passes.back().output, job.box), nullptr};
    RunReport& run = result.runs.emplace_back(Execute(job, current, next));
    current = std::move(next);
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    LogRun(step.name, run);
    result.clampedPixels += tally.below + tally.above;
  }
  output = std::move(current);
  return result;
}

} // namespace voxa::detail
