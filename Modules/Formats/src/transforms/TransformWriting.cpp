#include <algorithm>

#include "Core/Environment.h"
#include "transforms/StoredTransform.h"
#include "transforms/TransformFile.h"

namespace voxa::detail::formats {
namespace {

void AddMatrix(const Matrix& matrix, int dimension, std::vector<double>& numbers) {
  for (int row = 0; row < dimension; ++row) {
    numbers.insert(numbers.end(), matrix[row].begin(), matrix[row].begin() + dimension);
  }
}

void AddScaled(const Triple& values, int dimension, double factor, std::vector<double>& numbers) {
  for (int axis = 0; axis < dimension; ++axis) {
    numbers.push_back(values[axis] * factor);
  }
}

} // namespace

bool HoldsFields(const std::filesystem::path& path) {
  const std::string extension = ToLower(path.extension());
  return extension == ".h5" || extension == ".hdf5";
}

void WriteTransformFile(const Mapping& mapping, const Grid& grid, double unitFactor,
                        const std::filesystem::path& path) {
  const int dimension = grid.dimension;
  const std::string types = dimension == 2 ? "_double_2_2" : "_double_3_3";
  std::vector<StoredTransform> transforms;
  auto field = mapping.fields.begin();
  for (const Move& move : mapping.moves) {
    const bool isAffine = move.kind == Move::Kind::Affine;
    StoredTransform& stored = transforms.emplace_back();
    stored.type = (isAffine ? "AffineTransform" : "DisplacementFieldTransform") + types;
    std::vector<double>& parameters = stored.parameters.emplace();
    std::vector<double>& fixed = stored.fixedParameters.emplace();
    if (isAffine) {
      AddMatrix(move.map.matrix, dimension, parameters);
      AddScaled(move.map({}), dimension, unitFactor, parameters);
      fixed.resize(dimension);
      continue;
    }
    const auto* const values = reinterpret_cast<const float*>(field++->host.host);
    parameters.resize(grid.Bounds().Pixels() * dimension);
    std::transform(values, values + parameters.size(), parameters.begin(),
                   [=](float value) { return value * unitFactor; });
    AddScaled(ToTriple(grid.size), dimension, 1, fixed);
    AddScaled(grid.origin, dimension, unitFactor, fixed);
    AddScaled(grid.spacing, dimension, unitFactor, fixed);
    AddMatrix(grid.direction, dimension, fixed);
  }
  if (transforms.size() > 1) {
    transforms.push_back({"CompositeTransform" + types, {}, {}});
    std::reverse(transforms.begin(), transforms.end()); // It applies its last part first.
  }
  (HoldsFields(path)                     ? WriteHdf5Transforms
   : ToLower(path.extension()) == ".mat" ? WriteMatlabTransforms
                                         : WriteTextTransforms)(transforms, path);
}

} // namespace voxa::detail::formats
