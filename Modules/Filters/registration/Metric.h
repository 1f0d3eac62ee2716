#pragma once

#include "Filters/registration/Placement.h"
#include "Filters/registration/Similarity.h"

namespace voxa::detail {

/// What an executor should expect of so many evaluations. Its inputs are the moving and the fixed image.
Operation CostOfMetric(const MetricParameters& parameters, const MetricInputs& inputs, double evaluations);

/// Gives an image and its mask their copies on the executor's device.
void PlaceImage(Executor& executor, MaskedImage& masked);

/// Compares two images under any transforms. It keeps them where the executor works, which must outlive it.
class Metric {
public:
  /// For each axis, the sums over the points of the force along it, times 1 and each component of the arm. A
  /// point's force is how fast the metric falls as it moves in the moving image, and its arm is its place
  /// less the centre.
  using Moments = std::array<std::array<double, 4>, 3>;

  struct Evaluation {
    Placement moving;
    Array fixedValues;
    Array movingValues;
    Similarity similarity;
  };

  Metric(Executor& executor, const MetricParameters& parameters, MetricInputs inputs, const Triple& centre);

  /// The mappings take the domain's points to those of each image. FindMoments needs it to have been
  /// `forMoments`.
  Evaluation Evaluate(const Mapping& fixed, const Mapping& moving, bool forMoments);

  Moments FindMoments(const Evaluation& evaluation);

  /// At each point, the moving image's gradient, or else the force.
  Array FindVectors(const Evaluation& evaluation, bool isForce, PixelType type);

  /// The points of the arrays, in their order. Any further pixels are padding.
  std::int64_t CountPoints() const;
  Triple PointAt(std::int64_t number) const;

  /// The number of the domain's pixel that is nearest to a point; negative if it lies outside.
  std::int64_t PixelAt(std::int64_t number) const;

private:
  Placement LayPoints();
  void CountVisits();
  void MakeRough();
  const Array& Arms();

  Executor& m_Executor;
  MetricParameters m_Parameters;
  MetricInputs m_Inputs;
  Triple m_Centre;
  IndexToPoint m_ToPoint;
  Affine m_ToIndex;
  PixelType m_Type;
  std::vector<Array> m_Visits; ///< How many of the points each pixel has, if it takes whole neighbourhoods.
  Placement m_Domain;
  std::optional<Array> m_Arms;
  std::optional<Array> m_RoughImage; ///< The moving one in Float32, if that is fine enough.
  std::optional<Array> m_FixedValues;
  std::optional<Affine> m_FixedMap; ///< That of those values, if it is affine.
};

} // namespace voxa::detail
