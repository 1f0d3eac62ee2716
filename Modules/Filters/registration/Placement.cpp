#include "Filters/registration/Placement.h"

#include <cmath>

#include "Core/Matrices.h"
#include "Engines/resampling/Gather.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {

Affine Composed(const Affine& first, const Affine& second) {
  return {Product(second.matrix, first.matrix), {}, second(first({}))};
}

Affine Folded(const Mapping& mapping) {
  Affine whole;
  for (const Move& move : mapping.moves) {
    whole = Composed(whole, move.map);
  }
  return whole;
}

void CopyAsType(const Volume& from, const Volume& to, const Threads& threads) {
  constexpr std::int64_t kBlock = 1 << 18;
  const std::int64_t count = from.box.Pixels() * from.format.components;
  const auto copy = [&](auto source, auto target) {
    ParallelFor(threads, DivideUp(count, kBlock), [&](std::int64_t block, int /*worker*/) {
      std::copy_n(reinterpret_cast<const decltype(source)*>(from.host) + block * kBlock,
                  std::min(kBlock, count - block * kBlock),
                  reinterpret_cast<decltype(target)*>(to.host) + block * kBlock);
    });
  };
  const auto copyFrom = [&](auto source) {
    to.format.type == PixelType::Float32 ? copy(source, 0.0F) : copy(source, 0.0);
  };
  from.format.type == PixelType::Float32 ? copyFrom(0.0F) : copyFrom(0.0);
}

Volume AsType(const Volume& volume, PixelType type, const Threads& threads) {
  Volume converted = AllocateHostVolume({type, volume.format.components}, volume.box);
  CopyAsType(volume, converted, threads);
  return converted;
}

Array Placement::Shifts(Executor& executor, const Mapping& mapping, PixelType type, const Array& any) const {
  Mapping whole;
  if (m_Field) {
    whole.moves.push_back({Move::Kind::AlignedField, {}});
    whole.fields.push_back(*m_Field);
  }
  whole.Append(mapping);
  if (whole.fields.size() > Gather::kMostFields) {
    throw NotAccelerated("its transform has too many displacement fields");
  }
  Gather gather{m_Bounds, m_ToPoint, whole.moves, {}, {Interpolation::Nearest, m_Dimension}};
  gather.givesShift = true;
  for (Move& move : gather.moves) {
    move.isInFloat = false;
  }
  StepGraph step(any);
  for (const Array& field : whole.fields) {
    step.Use(field);
  }
  step.Add(gather, step.inputs, {type, m_Dimension});
  return step.Run(executor);
}

Placement Placement::Moved(Executor& executor, const Mapping& mapping) const {
  Placement moved = *this;
  if (mapping.fields.empty()) {
    moved.m_Affine = Folded(mapping);
  } else {
    const Array unread{AllocateHostVolume({PixelType::Float32}, {{}, {1, 1, 1}})};
    *reinterpret_cast<float*>(unread.host.host) = 0;
    moved.m_Field = Shifts(executor, mapping, PixelType::Float64, unread);
  }
  return moved;
}

Array Placement::Arms(Executor& executor, const Triple& centre, const Array& any) const {
  // The shift is measured from the pixel's own point, so the map must add that again.
  const double gain = m_Field ? 1 : 2;
  Mapping mapping;
  mapping.Add({{{{gain, 0, 0}, {0, gain, 0}, {0, 0, gain}}}, {}, {-centre[0], -centre[1], -centre[2]}});
  return Shifts(executor, mapping, PixelType::Float32, any);
}

Value Placement::AddGather(StepGraph& step, Value image, const Grid& grid, const Affine& last,
                           Interpolation interpolation, PixelType type, double fill) const {
  Gather gather{m_Bounds, m_ToPoint, {}, ToIndex(grid), {interpolation, m_Dimension}};
  gather.movesEachPixel = true;
  gather.sampling.fill = fill;
  std::vector<Value> read = {image};
  if (m_Field) {
    gather.moves.push_back({Move::Kind::AlignedField, {}});
    read.push_back(step.Use(*m_Field));
  }
  gather.moves.push_back({Move::Kind::Affine, Composed(m_Affine, last)});
  return step.Add(gather, read, {type});
}

Probe Placement::ProbeOf(const Grid& grid) const {
  Probe probe{m_Dimension, m_ToPoint, m_Affine, ToIndex(grid), m_IsRough};
  probe.spacing = grid.spacing;
  return probe;
}

Array Placement::Run(Executor& executor, const Probe& probe, const Array& weights, const Array& image,
                     PixelFormat format) const {
  StepGraph step(weights);
  step.Use(image);
  if (m_Field) {
    step.Use(*m_Field);
  }
  step.Add(probe, step.inputs, format);
  return step.Run(executor);
}

Array Placement::Values(Executor& executor, const SecondImage& image, PixelType type, double fill) const {
  if (m_Field) {
    Probe probe = ProbeOf(image.grid);
    probe.givesValues = true;
    probe.fill = fill;
    return Run(executor, probe, *m_Field, image.pixels, {type});
  }
  StepGraph step(image.pixels);
  AddGather(step, 0, image.grid, {}, Interpolation::Linear, type, fill);
  return step.Run(executor);
}

Array Placement::Masked(Executor& executor, const Array& values, const MaskedImage& image) const {
  if (!image.mask) {
    return values;
  }
  StepGraph step(image.mask->pixels);
  const Value mask =
      AddGather(step, 0, image.mask->grid, image.toMask, Interpolation::Nearest, step.Format(0).type, 0);
  step.AddFormula({step.Use(values), mask}, values.host.format.type, [](Formula& f) {
    const Formula::Term value = f.Pixel(0);
    const Formula::Term size = f.Apply(Formula::Kind::Abs, f.Pixel(1));
    const Formula::Term isIn = f.IsGreater(size, f.Constant(0));
    return f.Select(isIn, value, f.Constant(NAN));
  });
  return step.Run(executor);
}

Array Placement::Gradients(Executor& executor, const SecondImage& image, const Array& weights,
                           bool isWeighted, PixelType type, const Triple& gains) const {
  Probe probe = ProbeOf(image.grid);
  probe.gains = gains;
  probe.isWeighted = isWeighted;
  return Run(executor, probe, weights, image.pixels, {type, m_Dimension});
}

} // namespace voxa::detail
