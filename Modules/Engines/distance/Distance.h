#pragma once

#include "Engines/Holder.h"

/// The engines of distance maps.
namespace voxa::detail {

/// The squared distance along x to the object's border: those of its pixels that touch the background, if
/// only by a corner. It is the output type's highest where the row has none. The sign bit is set within the
/// object.
struct BorderDistance {
  double background = 0;
  double spacing = 1;
  bool isLocal = false; ///< A later engine may need only a part of each row.
};

inline EngineFacts FactsOf(const BorderDistance& distance) {
  EngineFacts facts({Window{{kWholeLine, 1, 1}}}, 40);
  facts.overrun[0] = distance.isLocal ? kWholeLine : 0;
  return facts;
}

/// Extends such distances along y or z, to the least over the line of a pixel's magnitude plus its squared
/// distance.
struct Envelope {
  /// A cell of the output holds two places along the line until its result replaces them.
  static constexpr std::int64_t kLongestLine = 65535;

  int axis = 1;
  double spacing = 1;
  bool isLast = false; ///< Then those below apply.
  bool takesRoot = false;
  bool negates = false;
  /// Where there is no border at all. Otherwise the squared distance there is the type's highest value, which
  /// is positive unless its root is taken.
  bool givesInfinity = false;
  /// If it is above 0, only the pixels within this radius are sure to count.
  std::int64_t radius = 0;
};

inline EngineFacts FactsOf(const Envelope& envelope) {
  EngineFacts facts({Along(envelope.axis, envelope.radius > 0 ? 0 : kWholeLine)}, 90);
  facts.overrun[envelope.axis] = envelope.radius;
  return facts;
}

namespace cpu {
void Run(const BorderDistance& distance, const Task& task, const Threads& threads);
void Run(const Envelope& envelope, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const BorderDistance& distance, const Task& task, const Limits& limits);
Launch MakeLaunch(const Envelope& envelope, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
