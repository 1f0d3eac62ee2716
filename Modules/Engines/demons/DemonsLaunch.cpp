#include "Engines/demons/Demons.h"
#include "Engines/expression/Expression.h"
#include "Engines/resampling/GeometryLaunch.h"

namespace voxa::detail::opencl {
namespace {

/// As in demons_aligned.cl.
Argument AlignedForce(const DemonsForce& demons) {
  Fields fields;
  for (const Triple& row : demons.toIndex.matrix) {
    fields.Add(PixelType::Float32, {row.begin(), row.end()});
  }
  const Triple& spacing = demons.spacing;
  for (const Triple& row : demons.direction) {
    fields.Add(PixelType::Float32,
               {row[0] / spacing[0] / 2, row[1] / spacing[1] / 2, row[2] / spacing[2] / 2});
  }
  fields.Add(PixelType::Float32,
             {1 / demons.normalizer, demons.leastDifference, DemonsForce::kLeastDenominator});
  return fields.AsValue();
}

} // namespace

Launch MakeLaunch(const FieldBlur& blur, const Task& task, const Limits& limits) {
  Task scalars = AsScalars(task);
  scalars.inputs.resize(2, task.inputs[0]);
  if (blur.weights.empty()) {
    scalars.inputs[0] = scalars.output; // The same program serves, since it reads nothing.
  }

  const PixelType work = task.output.format.type;
  Launch launch = StartRows("field_blur", scalars, work, limits);
  launch.Define("COMPONENTS", task.output.format.components);
  launch.Define("ADDS", task.inputs.size() > 1);
  const std::vector<double> line = {static_cast<double>(blur.axis), static_cast<double>(blur.weights.size())};
  launch.arguments.push_back(Fields().Add(PixelType::Int32, line).AsValue());
  launch.arguments.push_back(Fields().Add(work, blur.weights).AsTable());
  return launch;
}

Launch MakeLaunch(const DemonsForce& demons, const Task& task, const Limits& limits) {
  const bool sums = demons.kind == DemonsForce::Kind::RowSums;
  const TileShape tile = ChooseTile(sums ? kSumTiles : kForceTiles, limits, [&](const TileShape& shape) {
    return sums ? 4 * sizeof(double) * shape.threads : 0;
  });
  Launch launch = StartSampling(sums ? "demons_sums" : "demons_force", task, PixelType::Float64,
                                demons.dimension, limits, tile.threads);
  launch.groups =
      CountGroups(task.box, sums ? Extent{tile.Height(), 1, 1} : Extent{tile.width, tile.Height(), 1});
  launch.Define("GROUP_X", tile.width);
  launch.Define("ROWS", tile.rows);
  launch.Define("SAMPLE", Traits(task.inputs[1].format.type).name);
  launch.Define("FIXED", Traits(task.inputs[2].format.type).name);
  launch.Define("USES_MOVING_GRADIENT", demons.usesMovingGradient);
  launch.Define("CONFINES_NAN", demons.confinesNaN);
  launch.Define("ADDS", demons.kind == DemonsForce::Kind::FieldAndForce);

  const Triple& spacing = demons.spacing;
  Fields fields;
  AddAll(fields, demons.toPoint, demons.toIndex, demons.direction, spacing,
         Triple{1 / spacing[0], 1 / spacing[1], 1 / spacing[2]},
         Triple{1 / demons.normalizer, demons.leastDifference, DemonsForce::kLeastDenominator},
         task.inputs[0].box, task.inputs[1].box, task.inputs[2].box, task.box.start);
  launch.arguments.push_back(fields.AsValue());
  if (!sums) {
    launch.Define("IS_ALIGNED", demons.arithmetic == PixelType::Float32);
    launch.arguments.push_back(AlignedForce(demons));
  }
  return launch;
}

} // namespace voxa::detail::opencl
