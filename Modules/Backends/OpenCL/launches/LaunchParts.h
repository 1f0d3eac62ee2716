#pragma once

#include <functional>
#include <vector>

#include "Backends/OpenCL/launches/Launch.h"
#include "Backends/OpenCL/launches/Tuning.h"
#include "Core/EngineFacts.h"
#include "voxa/detail/EngineOptions.h"

/// What the engines build their launches from.
namespace voxa::detail::opencl {

/// For the task's whole batch.
Launch LaunchOf(const Engine& engine, const Task& task, const Limits& limits);

/// What a kernel computes in.
struct Work {
  Work(PixelType arithmetic, bool hasLongs = false) // NOLINT(*-explicit-*)
      : type(arithmetic), isLong(hasLongs) {}

  PixelType type;
  bool isLong; ///< Float64 stands for long, in the kernel's volumes too.
};

/// A launch with what common.cl needs, and the arguments frame, inputs and output.
Launch StartLaunch(const std::string& kernel, const Task& task, Work work, const Limits& limits,
                   std::size_t threads, std::int64_t depth = 1);

/// A launch of a kernel that uses tile.cl, with `tiles` of them in local memory.
Launch StartMarch(const std::string& kernel, const Task& task, Work work, const Limits& limits,
                  const TileShapes& shapes, const Extent& radius, Border border, int tiles);

/// The pixels of a work-group that marches along z: as deep as leaves the device enough groups.
Extent ShareOfMarch(const Task& task, const TileShape& tile, std::int64_t radius, const Limits& limits);

/// A launch of a kernel that uses rows.cl.
Launch StartRows(const std::string& kernel, const Task& task, PixelType work, const Limits& limits,
                 const TileShapes& shapes = kRowTiles);

/// The lanes that suit the widest pixels of these volumes, for a kernel that uses lanes.cl.
std::int64_t LanesOf(const std::vector<Volume>& volumes);

std::size_t WidestValueBytes(const std::vector<Volume>& volumes);

/// A launch of such a kernel, with a work-item for each of its OutputLanes. Unless they are given, the lanes
/// suit the task.
Launch StartLanes(const std::string& kernel, const Task& task, PixelType work, const Limits& limits,
                  std::int64_t lanes = 0);

/// For an engine that takes each pixel by itself: the task as one row, if its box is unbroken in each volume.
Task JoinRows(Task task);

/// The type that a kernel compares such pixels in.
constexpr PixelType OrderedAs(PixelType type) {
  return Traits(type).bytes <= 2 ? PixelType::Int32 : type;
}

/// The first shape that the device allows, given the local memory that each would take.
TileShape ChooseTile(const TileShapes& shapes, const Limits& limits,
                     const std::function<std::size_t(const TileShape&)>& localBytes = {});

/// How many shares of this size cover the box.
std::size_t CountGroups(const Box& box, const Extent& share);

/// Builds the bytes of a kernel's struct or table.
class Fields {
public:
  /// Appends the values as `type`, aligned as a struct's member would be.
  Fields& Add(PixelType type, const std::vector<double>& values);

  Argument AsValue() const;
  Argument AsTable() const;

private:
  std::string m_Bytes;
  std::size_t m_Alignment = 1;
};

} // namespace voxa::detail::opencl
