#include "Backends/OpenCL/programs/ProgramCheck.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "Backends/OpenCL/devices/Trials.h"
#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Backends/OpenCL/programs/Sample.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::opencl {
namespace {

using Values = std::vector<double>;

/// Calls `visitor` with a zero of the type that such pixels are stored as.
template <typename Visitor>
void VisitStoredType(PixelType type, bool hasLongs, const Visitor& visitor) {
  if (hasLongs && type == PixelType::Float64) {
    visitor(std::int64_t{});
  } else {
    VisitPixelType(type, visitor);
  }
}

Values ValuesIn(const Volume& volume, const Box& box, bool hasLongs) {
  Values values;
  VisitStoredType(volume.format.type, hasLongs, [&](auto zero) {
    for (std::int64_t slice = 0; slice < volume.batch * box.size[2]; ++slice) {
      const Volume member = volume.Members(slice / box.size[2], 1);
      for (std::int64_t y = box.start[1]; y < box.End(1); ++y) {
        const auto* row = reinterpret_cast<const decltype(zero)*>(
            member.At({box.start[0], y, box.start[2] + slice % box.size[2]}));
        values.insert(values.end(), row, row + box.size[0] * volume.format.components);
      }
    }
  });
  return values;
}

/// Computes one sample on either back end.
class Sampler {
public:
  /// Where the program computes in longs, so that it takes only whole values, it `hasLongs`.
  Sampler(const Engine& engine, Task sample, const Task& real, bool hasLongs)
      : m_Engine(engine),
        m_Sample(std::move(sample)),
        m_Compared(AffordablePart(engine, m_Sample.box, real)),
        m_HasLongs(hasLongs) {}

  Values OnHost(Processor& reference, const Noise& noise) const {
    Task task = Filled(noise, false);
    task.box = m_Compared;
    reference.Run(m_Engine, task);
    reference.Finish();
    return ValuesIn(task.output, m_Compared, false);
  }

  /// Its queue and buffers are its own, so that the run in hand is not disturbed.
  Values OnDevice(const Device& device, Kernel& kernel, const Noise& noise,
                  const CudaKernel* inCuda = nullptr) const {
    const Task task = Filled(noise, m_HasLongs);
    const Launch launch = LaunchOf(m_Engine, task, device.found.limits);
    const cl::CommandQueue queue(device.context, cl::Device(device.found.id));
    const std::vector<cl::Buffer> buffers = MakeBlankBuffers(device.context, queue, launch);
    std::vector<cl_mem> handles(buffers.size());
    std::size_t output = 0;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
      handles[index] = buffers[index]();
      const Memory* memory = launch.arguments[index].memory;
      output = memory == task.output.memory.get() ? index : output;
      for (const Volume& input : task.inputs) {
        if (memory == input.memory.get()) {
          queue.enqueueWriteBuffer(buffers[index], CL_TRUE, 0, input.Bytes(), input.host);
        }
      }
    }
    inCuda != nullptr ? inCuda->EnqueueOnCopies(queue, launch, buffers)
                      : kernel.Enqueue(queue, launch, handles);
    queue.enqueueReadBuffer(buffers[output], CL_TRUE, 0, task.output.Bytes(), task.output.host);
    return ValuesIn(task.output, m_Compared, m_HasLongs);
  }

private:
  /// The sample, with its volumes in host memory.
  Task Filled(const Noise& noise, bool storesLongs) const {
    Task task = m_Sample;
    for (std::size_t number = 0; number < task.inputs.size(); ++number) {
      Volume& input = task.inputs[number];
      EnsureHostBuffer(input);
      const Values values = noise.ValuesFor(input, number);
      VisitStoredType(input.format.type, storesLongs, [&](auto zero) {
        using Pixel = decltype(zero);
        std::transform(values.begin(), values.end(), reinterpret_cast<Pixel*>(input.host), [&](double value) {
          return static_cast<Pixel>(m_HasLongs ? std::trunc(value) : value);
        });
      });
    }
    EnsureHostBuffer(task.output);
    EnsureHostBuffer(task.counts);
    std::fill_n(task.counts.host, task.counts.Bytes(), std::byte{});
    return task;
  }

  const Engine& m_Engine;
  Task m_Sample;
  Box m_Compared;
  bool m_HasLongs;
};

/// The values that are not close to the expected ones. The parameters may make the CPU overflow, and the
/// contract does not say exactly where that begins, so only the finite ones count.
std::size_t CountDifferences(const Values& expected, const Values& actual, const PixelTraits& traits) {
  constexpr double kShare = 1e-3;
  Values magnitudes;
  for (const double value : expected) {
    if (std::isfinite(value) && value != 0) {
      magnitudes.push_back(std::abs(value));
    }
  }
  std::sort(magnitudes.begin(), magnitudes.end());
  const double typical = magnitudes.empty() ? 0 : magnitudes[magnitudes.size() / 2];
  const bool isMask = magnitudes.empty() || magnitudes.back() == 1;
  const double forTruncation = traits.isInteger && !isMask ? 1 : 0;

  std::size_t differences = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    double error = std::abs(actual[i] - expected[i]);
    if (traits.isInteger) {
      error = std::min(error, traits.highest - traits.lowest + 1 - error); // Integers wrap round.
    }
    const bool isClose = error <= kShare * (typical + std::abs(expected[i])) + forTruncation;
    differences += std::isfinite(expected[i]) && !isClose ? 1 : 0;
  }
  return differences;
}

bool Fits(const Launch& launch, const Limits& limits) {
  return std::all_of(launch.arguments.begin(), launch.arguments.end(), [&](const Argument& argument) {
    return argument.memoryBytes <= limits.largestAllocation;
  });
}

/// For a small task that has the real one's program, if there is any.
std::optional<Sampler> FindSampler(const Device& device, const Engine& engine, const Task& real) {
  const Limits& limits = device.found.limits;
  const Launch realLaunch = LaunchOf(engine, real, limits);
  const std::optional<Task> sample = FindSample(engine, real, [&](const Task& candidate) {
    const Launch launch = LaunchOf(engine, candidate, limits);
    return launch.Program() == realLaunch.Program() && Fits(launch, limits);
  });
  return sample ? std::optional(Sampler(engine, *sample, real, realLaunch.hasLongs)) : std::nullopt;
}

} // namespace

bool AgreesInCuda(const Device& device, Kernel& kernel, const CudaKernel& inCuda, const Engine& engine,
                  const Task& real) {
  const std::optional<Sampler> sampler = FindSampler(device, engine, real);
  if (!sampler) {
    return false;
  }
  const Noise noise{100};
  const Values expected = sampler->OnDevice(device, kernel, noise);
  const Values actual = sampler->OnDevice(device, kernel, noise, &inCuda);
  return std::memcmp(expected.data(), actual.data(), expected.size() * sizeof(double)) == 0;
}

Agreement CheckProgram(const Device& device, Kernel& kernel, Processor& reference, const Engine& engine,
                       const Task& real) {
  const std::optional<Sampler> found = FindSampler(device, engine, real);
  if (!found) {
    return Agreement::Unknown;
  }
  const Sampler& sampler = *found;
  const PixelTraits& traits = Traits(real.output.format.type);

  // Only the values that a blank input would not give show that the program works. A threshold, for one,
  // gives none unless the noise crosses it.
  const Values blank = sampler.OnHost(reference, {});
  const std::size_t enough = std::min<std::size_t>(8, (blank.size() + 3) / 4);
  Noise noise;
  Values expected;
  std::size_t telling = 0;
  for (const double largest : {100, 1, 12, 255, 3000, 30000}) {
    noise = {largest};
    expected = sampler.OnHost(reference, noise);
    telling = CountDifferences(expected, blank, traits);
    if (telling >= enough) {
      break;
    }
  }

  const std::size_t wrong = CountDifferences(expected, sampler.OnDevice(device, kernel, noise), traits);
  if (telling >= enough && wrong <= telling / 100) {
    return Agreement::Agrees;
  }
  // A last bit can tip a comparison, and so change a pixel wholly. With some parameters last bits change most
  // of them, as where huge values wrap round in a small integer. The CPU then differs from itself.
  const std::size_t excused = std::min(expected.size() / 4, 2 + expected.size() / 100);
  noise.isNudged = true;
  return wrong > excused && 2 * CountDifferences(expected, sampler.OnHost(reference, noise), traits) < wrong
             ? Agreement::Differs
             : Agreement::Unknown;
}

} // namespace voxa::detail::opencl
