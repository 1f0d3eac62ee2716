#include "Backends/OpenCL/launches/LaunchParts.h"

#include <algorithm>
#include <cstring>

#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace {

constexpr std::size_t kMostArguments = 14; // As in common.cl.
constexpr int kCoordinateBits = 30;

/// As in common.cl.
struct Frame {
  std::int64_t inRow, inSlice, outRow, outSlice, outFirst;
  std::array<std::int32_t, 3> size, origin, inSize;
  std::int32_t depth;
};

Frame MakeFrame(const Task& task, std::int64_t depth) {
  const Box& in = task.inputs[0].box;
  const Box& out = task.output.box;
  Frame frame{in.size[0],
              in.size[0] * in.size[1],
              out.size[0],
              out.size[0] * out.size[1],
              out.Offset(task.box.start),
              {},
              {},
              {},
              static_cast<std::int32_t>(depth)};
  for (int axis = 0; axis < 3; ++axis) {
    // Coordinates, and offsets within a tile, are 32-bit. Only whole-image offsets are 64-bit.
    const int bits = axis == 0 && in.size[1] > 1 ? 23 : kCoordinateBits;
    if (in.size[axis] > std::int64_t{1} << bits) {
      throw DeviceError("the image's lines are longer than the kernels can index");
    }
    frame.size[axis] = static_cast<std::int32_t>(task.box.size[axis]);
    frame.origin[axis] = static_cast<std::int32_t>(task.box.start[axis] - in.start[axis]);
    frame.inSize[axis] = static_cast<std::int32_t>(in.size[axis]);
  }
  return frame;
}

/// Adds what TO_MEMBER in common.cl needs.
void ExtendToBatch(Launch& launch, std::int64_t batch) {
  std::array<std::uint64_t, kMostArguments> memberBytes{};
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    Argument& argument = launch.arguments[index];
    if (argument.kind == Argument::Kind::Scratch) {
      argument.memberBytes = argument.memoryBytes;
      argument.memoryBytes *= batch;
    }
    memberBytes.at(index) = argument.memberBytes;
  }
  launch.arguments[0].bytes += Argument::Value(memberBytes).bytes;
  launch.members = batch;
  launch.Define("IS_BATCH", 1);
}

} // namespace

Launch LaunchOf(const Engine& engine, const Task& task, const Limits& limits) {
  Launch launch;
  engine.FillLaunch(task, limits, launch);
  if (task.output.batch > 1) {
    ExtendToBatch(launch, task.output.batch);
  }
  return launch;
}

Launch StartLaunch(const std::string& kernel, const Task& task, Work work, const Limits& limits,
                   std::size_t threads, std::int64_t depth) {
  const PixelType in = task.inputs[0].format.type;
  const PixelType out = task.output.format.type;
  const auto isDouble = [](const Volume& volume) { return volume.format.type == PixelType::Float64; };
  const bool usesDouble = !work.isLong && (std::any_of(task.inputs.begin(), task.inputs.end(), isDouble) ||
                                           isDouble(task.output) || work.type == PixelType::Float64);
  if (usesDouble && !limits.hasFloat64) {
    throw DeviceError("the device has no fp64, which these pixel types need to give ITK's results");
  }

  Launch launch{kernel, {}, threads, 0, {}};
  launch.options.reserve(768);
  launch.arguments.reserve(kMostArguments);
  launch.arguments.push_back(Argument::Value(MakeFrame(task, depth)));
  for (const Volume& input : task.inputs) {
    launch.arguments.push_back(Argument::Pixels(input));
  }
  launch.arguments.push_back(Argument::Pixels(task.output));
  launch.hasLongs = work.isLong;
  const auto isLong = [&](PixelType type) { return work.isLong && type == PixelType::Float64; };
  for (const auto& [name, type] : {std::pair("IN", in), {"OUT", out}, {"WORK", work.type}}) {
    launch.Define(name, isLong(type) ? "long" : Traits(type).name);
  }
  launch.Define("WIDE", out == PixelType::UInt32 ? "long" : "int");
  launch.Define("USES_DOUBLE", usesDouble);
  launch.Define("WORK_IS_FLOAT", work.type == PixelType::Float32);
  launch.Define("WORK_IS_INTEGER", Traits(work.type).isInteger || work.isLong);
  launch.Define("OUT_IS_INTEGER", Traits(task.ResultType()).isInteger || isLong(out));
  if (task.rounds) {
    launch.Define("ROUNDED", std::string("convert_") + Traits(out).name + "_sat_rte");
  }
  launch.Define("THREADS", static_cast<std::int64_t>(threads));
  return launch;
}

Launch StartMarch(const std::string& kernel, const Task& task, Work work, const Limits& limits,
                  const TileShapes& shapes, const Extent& radius, Border border, int tiles) {
  const TileShape tile = ChooseTile(shapes, limits, [&](const TileShape& shape) {
    return tiles * RoundUp(shape.width + 2 * radius[0], 4) * (shape.Height() + 2 * radius[1]) *
           Traits(work.type).bytes;
  });
  const Extent share = ShareOfMarch(task, tile, radius[2], limits);
  Launch launch = StartLaunch(kernel, task, work, limits, tile.threads, share[2]);
  launch.groups = CountGroups(task.box, share);
  launch.Define("GROUP_X", tile.width);
  launch.Define("ROWS", tile.rows);
  launch.Define("RADIUS", radius[0]);
  launch.Define("RADIUS_Z", radius[2]);
  launch.Define("SHRINKS", border == Border::Shrink);
  return launch;
}

Extent ShareOfMarch(const Task& task, const TileShape& tile, std::int64_t radius, const Limits& limits) {
  const Box& box = task.box;
  Extent share = {tile.width, tile.Height(), MarchDepth(radius)};
  const auto enough = static_cast<std::size_t>(kGroupsPerComputeUnit * limits.computeUnits);
  while (share[2] > 2 * radius + 1 && CountGroups(box, share) * task.output.batch < enough) {
    share[2] /= 2;
  }
  share[2] = DivideUp(box.size[2], DivideUp(box.size[2], share[2]));
  return share;
}

Launch StartRows(const std::string& kernel, const Task& task, PixelType work, const Limits& limits,
                 const TileShapes& shapes) {
  const TileShape tile = ChooseTile(shapes, limits);
  Launch launch = StartLaunch(kernel, task, work, limits, tile.threads);
  launch.groups = CountGroups(task.box, {tile.width, tile.Height(), 1});
  launch.Define("GROUP_X", tile.width);
  launch.Define("ROWS", tile.rows);
  return launch;
}

std::size_t WidestValueBytes(const std::vector<Volume>& volumes) {
  std::size_t widest = 0;
  for (const Volume& volume : volumes) {
    widest = std::max<std::size_t>(widest, Traits(volume.format.type).bytes);
  }
  return widest;
}

std::int64_t LanesOf(const std::vector<Volume>& volumes) {
  return LanesFor(WidestValueBytes(volumes));
}

Launch StartLanes(const std::string& kernel, const Task& task, PixelType work, const Limits& limits,
                  std::int64_t lanes) {
  lanes = lanes > 0 ? lanes : std::min(LanesOf(task.inputs), LanesFor(Traits(task.output.format.type).bytes));
  const int threads = ChooseTile(kLaneTiles, limits).threads;
  const auto [x, y, z] = task.box.size;
  const std::int64_t items = DivideUp(x + lanes - 1, lanes) * y * z;
  if (items + threads > std::int64_t{1} << 32) {
    throw DeviceError("the image has more rows than the kernels can index");
  }
  Launch launch = StartLaunch(kernel, task, work, limits, threads);
  launch.groups = DivideUp(items, threads);
  launch.Define("LANES", lanes);
  return launch;
}

Task JoinRows(Task task) {
  const auto canJoin = [&](const Volume& volume) {
    return volume.box.Pixels() <= std::int64_t{1} << kCoordinateBits && IsContiguous(task.box, volume.box);
  };
  if (!canJoin(task.output) || !std::all_of(task.inputs.begin(), task.inputs.end(), canJoin)) {
    return task;
  }
  const auto join = [&](Volume& volume) {
    volume.box = {{-volume.box.Offset(task.box.start), 0, 0}, {volume.box.Pixels(), 1, 1}};
  };
  join(task.output);
  std::for_each(task.inputs.begin(), task.inputs.end(), join);
  task.box = {{}, {task.box.Pixels(), 1, 1}};
  return task;
}

TileShape ChooseTile(const TileShapes& shapes, const Limits& limits,
                     const std::function<std::size_t(const TileShape&)>& localBytes) {
  constexpr std::size_t kDriversOwnBytes = 256;
  for (const TileShape& shape : shapes) {
    if (static_cast<std::size_t>(shape.threads) <= limits.workGroupSize &&
        (!localBytes || localBytes(shape) + kDriversOwnBytes <= limits.localBytes)) {
      return shape;
    }
  }
  throw DeviceError("the device's work-groups or local memory are too small for this filter");
}

std::size_t CountGroups(const Box& box, const Extent& share) {
  return DivideUp(box.size[0], share[0]) * DivideUp(box.size[1], share[1]) * DivideUp(box.size[2], share[2]);
}

Fields& Fields::Add(PixelType type, const std::vector<double>& values) {
  const std::size_t bytes = Traits(type).bytes;
  m_Alignment = std::max(m_Alignment, bytes);
  std::size_t place = RoundUp(static_cast<std::int64_t>(m_Bytes.size()), static_cast<std::int64_t>(bytes));
  m_Bytes.resize(place + values.size() * bytes);
  VisitPixelType(type, [&](auto zero) {
    for (const double value : values) {
      const auto converted = ConvertPixel<decltype(zero)>(value);
      std::memcpy(&m_Bytes[place], &converted, bytes);
      place += bytes;
    }
  });
  return *this;
}

Argument Fields::AsTable() const {
  return {Argument::Kind::Table,
          m_Bytes.empty() ? std::string(sizeof(double), '\0') : m_Bytes}; // No buffer may be empty.
}

Argument Fields::AsValue() const {
  return {Argument::Kind::Value,
          m_Bytes + std::string((m_Alignment - m_Bytes.size() % m_Alignment) % m_Alignment, '\0')};
}

} // namespace voxa::detail::opencl
