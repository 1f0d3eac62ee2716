#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "Backends/OpenCL/launches/Record.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::opencl {

/// The text of `name`.cl with its includes in place, as embedded at build time.
std::string_view KernelSource(std::string_view name);

/// What a kernel may assume of a device.
struct Limits {
  std::size_t workGroupSize = 0;
  std::uint64_t localBytes = 0;
  std::uint64_t largestAllocation = 0;
  std::size_t argumentBytes = 0; ///< Of all of a kernel's arguments.
  int computeUnits = 0;
  int megahertz = 0;
  bool isGPU = false;
  bool hasFloat64 = false;
  bool dividesExactly = false; ///< It can round quotients and square roots of floats correctly.
  bool sharesHostMemory = false;
};

struct Argument {
  enum class Kind {
    Value,  ///< `bytes`, by value.
    Table,  ///< `bytes`, in a buffer.
    Pixels, ///< `memory`, which is never written to a record.
    Scratch ///< `memoryBytes` for the kernel's own use.
  };

  Kind kind = Kind::Value;
  std::string bytes;
  const Memory* memory = nullptr;
  std::uint64_t memoryBytes = 0;
  std::uint64_t memberBytes = 0; ///< From one member of a batch to the next; 0 if they share the buffer.

  template <typename T>
  static Argument Value(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {Kind::Value, {reinterpret_cast<const char*>(&value), sizeof value}};
  }
  static Argument Pixels(const Volume& volume) {
    return {
        Kind::Pixels, {}, volume.memory.get(), volume.Bytes(), volume.batch > 1 ? volume.MemberBytes() : 0};
  }
};

/// Everything about one kernel launch. The kernel's name and the options alone identify its program.
struct Launch {
  std::string kernel; ///< The name of both the file and its kernel function.
  std::string options;
  std::size_t threads = 0; ///< In a work-group.
  std::size_t groups = 0;
  std::vector<Argument> arguments;
  std::size_t members = 1; ///< Each has all the groups.
  bool hasLongs = false;   ///< Its volumes of Float64 hold 64-bit integers instead.

  /// Further launches of the same kernel, each of which waits for the one before. Its last argument is then
  /// an int, which names the stage.
  struct Stage {
    std::int32_t name;
    std::size_t groups;
  };
  std::vector<Stage> laterStages{}; // NOLINT(readability-redundant-member-init)

  std::string Program() const { return kernel + options; }

  void Define(std::string_view name, std::string_view value) {
    (((options += " -D") += name) += '=') += value;
  }
  void Define(std::string_view name, std::int64_t value) {
    Define(name, "");
    Append(value);
  }

  /// Adds to the last definition. Most numbers have one digit, and a small call would feel a string for each.
  void Append(std::int64_t number) {
    number >= 0 && number < 10 ? options += static_cast<char>('0' + number)
                               : options += std::to_string(number);
  }

  /// The same program and work-group, with nothing to do.
  Launch WithoutWork() const;
};

/// The record is readable text.
Record ToRecord(const Launch& launch);

/// Throws Error if a field is missing or malformed.
Launch ToLaunch(const Record& record);

} // namespace voxa::detail::opencl
