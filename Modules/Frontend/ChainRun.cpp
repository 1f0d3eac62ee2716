// Runs a chain on each volume of a series.

#include <algorithm>
#include <chrono>
#include <utility>

#include "Core/Counts.h"
#include "Frontend/Chain.h"
#include "Frontend/Volumes.h"
#include "Runtime/BatchTooLarge.h"
#include "Runtime/Costs.h"

namespace voxa::detail {
namespace {

/// Each volume of a batch as one slice, which has all its rows.
Volume AsSlices(Volume volume) {
  const auto [x, y, z] = volume.box.size;
  volume.box = {{}, {x, y * z, std::exchange(volume.batch, 1)}};
  return volume;
}

/// The volumes of a batch, one after another.
Volume AlongZ(Volume volume) {
  volume.box.size[2] *= std::exchange(volume.batch, 1);
  return volume;
}

/// The numbers of the volumes that make up each one of the result.
std::vector<std::vector<std::int64_t>> GroupsOf(const std::vector<ChannelAxis>& channels,
                                                bool joinsComponents) {
  std::vector<std::int64_t> within = {0};
  std::vector<std::int64_t> firsts = {0};
  std::int64_t stride = 1;
  for (const auto& [size, holdsComponents] : channels) {
    std::vector<std::int64_t>& offsets = holdsComponents == joinsComponents ? within : firsts;
    const std::size_t before = offsets.size();
    while (offsets.size() < before * size) {
      offsets.push_back(offsets[offsets.size() - before] + stride);
    }
    stride *= size;
  }
  std::vector<std::vector<std::int64_t>> groups(firsts.size(), within);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::for_each(groups[group].begin(), groups[group].end(),
                  [&](std::int64_t& number) { number += firsts[group]; });
  }
  return groups;
}

} // namespace

Estimate Chain::EstimateRun(const Options& options) const {
  RunOptions run{options.request, options.threads};
  Volume image{m_Stages.front().operation.Format(0), m_InputBounds};
  Estimate total{0, TransferSeconds(image.Bytes(), Speeds(run))};
  for (const Stage& stage : m_Stages) {
    const Operation& operation = stage.operation;
    const Box box = operation.grid ? operation.grid->Bounds() : image.box;
    run.delivery = &stage == &m_Stages.back() ? Delivery::Host : Delivery::Device;
    const Estimate own = EstimateChain(operation, run, operation.InputsWith({image}), box);
    total = {total.cpu + own.cpu, total.device + own.device};
    image = {operation.OutputFormat(), box};
  }
  return total;
}

Chain::Result Chain::Run(Series input, const StridedArray& output, const Options& options,
                         const Extent& start) const {
  Result result;
  Fill(output, OutputFormat().type, options.threads, [&](std::byte* buffer) {
    result = RunEach(std::move(input), {start, output.Size()}, buffer, options);
  });
  result.output.clear();
  return result;
}

Chain::Result Chain::RunOnDevice(Series input, const Options& options) const {
  return RunEach(std::move(input), m_Output.Bounds(), nullptr, options);
}

/// Joined volumes become one each. A step that measures takes each volume by itself.
Series Chain::Regrouped(Series input, const Threads& threads, std::uint64_t& downloaded) const {
  Series regrouped;
  if (m_JoinsComponents) {
    for (const std::vector<std::int64_t>& group : GroupsOf(m_Contents.channels, *m_JoinsComponents)) {
      Array& joined = regrouped.emplace_back(Pick(input, group, threads, downloaded));
      joined.host = Regrids() ? AlongZ(joined.host) : AsSlices(joined.host);
    }
  } else if (Measures() || HasProcedure()) {
    for (Array& array : input) {
      for (std::int64_t member = 0; member < array.host.batch; ++member) {
        regrouped.push_back(Stack({{&array, member}}, threads, downloaded));
      }
    }
  }
  return regrouped.empty() ? std::move(input) : std::move(regrouped);
}

/// The results follow each other in `buffer`. Without one they are wanted on the device.
Chain::Result Chain::RunEach(Series input, const Box& box, std::byte* buffer, const Options& options) const {
  Result result;
  std::uint64_t downloaded = 0;
  const auto asScalars = [&](Series series) {
    return AsScalars(std::move(series), {options.request, options.threads}, result.runs, downloaded);
  };
  if (!TakesField()) {
    input = Regrouped(asScalars(std::move(input)), options.threads, downloaded);
  }
  std::vector<std::vector<Series>> paired;
  for (const Stage& stage : m_Stages) {
    std::transform(stage.paired.begin(), stage.paired.end(), std::back_inserter(paired.emplace_back()),
                   asScalars);
  }
  std::int64_t done = 0; // Volumes.
  const auto pickPaired = [&](std::int64_t count) {
    std::vector<std::vector<Array>> picked(paired.size());
    for (std::size_t stage = 0; stage < paired.size(); ++stage) {
      for (Series& series : paired[stage]) {
        picked[stage].push_back(Pick(series, done, count, options.threads, downloaded));
      }
    }
    return picked;
  };
  Options ofOne = options;
  std::size_t index = 0;
  if (options.progress) {
    ofOne.progress = [&](const std::string& step, double fraction) {
      options.progress(step, (static_cast<double>(index) + fraction) / static_cast<double>(input.size()));
    };
  }
  while (index < input.size()) {
    const std::int64_t batch = input[index].host.batch;
    const Volume output{OutputFormat(), box, buffer, nullptr, batch};
    const std::uint64_t misfits = result.misfits;
    try {
      result.output.push_back(RunStages(
          batch > 1 ? input[index] : std::move(input[index]), pickPaired(batch),
          m_JoinsComponents && !Regrids() && !TakesField() ? AsSlices(output) : output, ofOne, result));
      result.output.back().host.box = box;
      done += batch;
      buffer += buffer != nullptr ? output.Bytes() : 0;
      input[index++] = {};
    } catch (const BatchTooLarge&) {
      result.misfits = misfits;
      downloaded += Refresh(input[index], options.threads);
      const Volume whole =
          std::exchange(input[index], {input[index].host.Members(batch / 2, batch - batch / 2)}).host;
      input.insert(input.begin() + static_cast<std::ptrdiff_t>(index), {whole.Members(0, batch / 2)});
    }
  }
  result.runs.front().downloadedBytes += downloaded;
  return result;
}

Array Chain::RunStages(Array input, std::vector<std::vector<Array>> paired, const Volume& output,
                       const Options& options, Result& result) const {
  const std::size_t count = m_Stages.size();
  const bool endsOnDevice = !output.HasPixels();
  std::vector<Box>
      boxes; // Of each stage's result. Steps that keep the grid work on whatever box they are given.
  std::vector<RunOptions> runs(count, {options.request, options.threads, Delivery::Device, endsOnDevice});
  for (std::size_t index = 0; index + 1 < count; ++index) {
    const std::optional<Grid>& grid = m_Stages[index].operation.grid;
    boxes.push_back(grid ? grid->Bounds() : index == 0 ? input.host.box : boxes.back());
    runs[index].lookAhead = [&, index] {
      const Operation& next = m_Stages[index + 1].operation;
      const Volume between{m_Stages[index].operation.OutputFormat(), boxes[index], nullptr, nullptr,
                           output.batch};
      return EstimateChain(next, runs[index + 1], next.InputsWith({between}), boxes[index + 1]);
    };
  }
  boxes.push_back(output.box);
  runs.back().delivery = endsOnDevice ? Delivery::Device : Delivery::Host;

  for (std::size_t index = 0; index < count; ++index) {
    const auto start = std::chrono::steady_clock::now();
    const Stage& stage = m_Stages[index];
    if (options.progress) {
      runs[index].progress = [&](double fraction) {
        options.progress(stage.step->name,
                         (static_cast<double>(index) + fraction) / static_cast<double>(count));
      };
    }
    std::vector<Array> inputs = stage.operation.InputsWith(std::move(input));
    std::move(paired[index].begin(), paired[index].end(), inputs.begin() + 1);
    std::vector<Array> outputs = {index + 1 == count ? Array{output} : Array{}};
    RunReport& run =
        result.runs.emplace_back(Execute(stage.operation, runs[index], inputs, outputs, boxes[index]));
    input = std::move(outputs[0]);
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    LogRun(stage.step->name, run);
    if (stage.countsMisfits && outputs.size() > 1) {
      result.misfits += ReadCounts(outputs[1].host).front();
    }
  }
  return input;
}

} // namespace voxa::detail
