#include <itkGaussianOperator.h>
#include <voxa/ComposeDisplacementFieldsImageFilter.h>
#include <voxa/DisplacementFieldJacobianDeterminantFilter.h>
#include <voxa/ExponentialDisplacementFieldImageFilter.h>
#include <voxa/InvertDisplacementFieldImageFilter.h>
#include <voxa/TransformToDisplacementFieldFilter.h>
#include <voxa/VectorNeighborhoodOperatorImageFilter.h>
#include <voxa/WarpVectorImageFilter.h>

#include "Transforms.h"

namespace voxa::testing {
namespace {

using Solid = itk::Image<itk::Vector<float, 3>, 3>;
using Flat = itk::Image<itk::Vector<double, 2>, 2>;

constexpr double kAmplitude = 3;

/// A smooth field under noise.
template <typename TField>
Trial FieldTrial(Random& random, double noise, bool isWhole = false) {
  Trial trial = RandomTrial(random, TField::ImageDimension, PixelType::UInt8, {1, 4000});
  trial.input = RandomField(random, TField::ImageDimension, trial.input.geometry, kAmplitude - noise);
  for (double& value : trial.input.values) {
    value = static_cast<float>(value + random.Real(-noise, noise));
  }
  return isWhole ? WholeTrial("field", trial.input) : trial;
}

template <typename TField>
Contract Within(double scale) {
  Contract contract;
  contract.absolute = scale * (std::is_same_v<TField, Solid> ? 1e-5 : 1e-12);
  return contract;
}

TEMPLATE_TEST_CASE("An operator on vectors matches stock", "[fields]", Solid, Flat) {
  ForEachSeed(15, [](Random& random) {
    itk::GaussianOperator<typename TestType::PixelType::ValueType, TestType::ImageDimension> weights;
    weights.SetDirection(random.Integer(0, TestType::ImageDimension - 1));
    weights.SetVariance(random.Real(0.2, 9));
    weights.CreateDirectional();
    CheckClass<VectorNeighborhoodOperatorImageFilter<TestType, TestType>>(
        FieldTrial<TestType>(random, 1), Within<TestType>(kAmplitude),
        [&](auto& filter) { filter.SetOperator(weights); });
  });
}

TEST_CASE("Warping vectors matches stock", "[fields]") {
  ForEachSeed(20, [](Random& random) {
    Trial trial = FieldTrial<Solid>(random, 1);
    const Geometry grid = RandomGrid(random, 3, trial.input.geometry);
    RequestFrom(random, grid, trial);
    const auto field = ToImage<Solid>(RandomField(random, 3, grid, 2));
    const bool extends = random.Chance(0.5);
    CheckClass<WarpVectorImageFilter<Solid, Solid, Solid>>(
        trial, Within<Solid>(kAmplitude), [&](auto& filter) {
          filter.SetDisplacementField(field);
          filter.SetOutputOrigin(field->GetOrigin());
          filter.SetOutputSpacing(field->GetSpacing());
          filter.SetOutputDirection(field->GetDirection());
          filter.SetEdgePaddingValue(Solid::PixelType(5.0F));
          filter.SetCoordinateTolerance(1e9);
          filter.SetDirectionTolerance(1e9);
          if (extends) {
            filter.SetInterpolator(
                itk::VectorLinearInterpolateNearestNeighborExtrapolateImageFunction<Solid, double>::New());
          }
        });
  });
}

/// For the filters that take their inputs by setters of their own. `look` is given each one after its update.
template <typename TFilter, typename TConfigure>
void CheckWhole(
    const Trial& trial, const Contract& contract, const TConfigure& configure,
    const std::function<void(typename TFilter::Superclass&)>& look = [](auto&) {}) {
  const auto run = [&](typename TFilter::Superclass& filter) {
    configure(filter);
    filter.Update();
    look(filter);
    return ToPicture(*filter.GetOutput());
  };
  const Picture expected = run(*TFilter::Superclass::New());
  const Subject subject = [&](Backend backend, int /*pieces*/, int /*threads*/) {
    const auto filter = TFilter::New();
    filter->SetBackend(backend);
    Picture result = run(*filter);
    return std::pair(std::move(result), filter->GetLastRun());
  };
  CheckBackends(subject, trial, expected, contract);
}

template <typename TField>
void CheckComposition(Random& random, const Trial& trial) {
  const auto inner = ToImage<TField>(RandomField(random, TField::ImageDimension, trial.input.geometry, 2));
  CheckWhole<ComposeDisplacementFieldsImageFilter<TField>>(
      trial, Within<TField>(kAmplitude), [&](auto& filter) {
        filter.SetDisplacementField(ToImage<TField>(trial.input));
        filter.SetWarpingField(inner);
      });
}

TEMPLATE_TEST_CASE("Composing fields matches stock", "[fields]", Solid, Flat) {
  ForEachSeed(
      15, [](Random& random) { CheckComposition<TestType>(random, FieldTrial<TestType>(random, 1, true)); });
}

TEST_CASE("A field's exponential matches stock", "[fields]") {
  ForEachSeed(15, [](Random& random) {
    const std::array flags = {random.Chance(0.5), random.Chance(0.5)};
    const auto squarings = static_cast<unsigned int>(random.Integer(0, 7));
    CheckClass<ExponentialDisplacementFieldImageFilter<Solid, Solid>>(
        FieldTrial<Solid>(random, 0, true), Within<Solid>(kAmplitude), [&](auto& filter) {
          filter.SetAutomaticNumberOfIterations(flags[0]);
          filter.SetComputeInverse(flags[1]);
          filter.SetMaximumNumberOfIterations(squarings);
        });
  });
}

void CheckInverse(Random& random, const Trial& trial, unsigned int iterations) {
  const auto initial =
      random.Chance(0.5) ? ToImage<Flat>(RandomField(random, 2, trial.input.geometry, 1)) : nullptr;
  const bool enforcesBoundary = random.Chance(0.5);
  std::optional<std::array<double, 2>> errors;
  Contract contract;
  contract.absolute = 1e-9;
  CheckWhole<InvertDisplacementFieldImageFilter<Flat>>(
      trial, contract,
      [&](auto& filter) {
        filter.SetDisplacementField(ToImage<Flat>(trial.input));
        if (initial) {
          filter.SetInverseFieldInitialEstimate(initial);
        }
        filter.SetEnforceBoundaryCondition(enforcesBoundary);
        filter.SetMaximumNumberOfIterations(iterations);
      },
      [&](auto& filter) {
        errors = errors.value_or(std::array{filter.GetMaxErrorNorm(), filter.GetMeanErrorNorm()});
        CHECK(filter.GetMaxErrorNorm() == Approx((*errors)[0]));
        CHECK(filter.GetMeanErrorNorm() == Approx((*errors)[1]));
      });
}

TEST_CASE("Inverting a field matches stock, with its errors", "[fields]") {
  ForEachSeed(15, [](Random& random) {
    CheckInverse(random, FieldTrial<Flat>(random, 0, true), random.OneOf({0, 1, 20, 20}));
  });
}

TEMPLATE_TEST_CASE("The Jacobian's determinant matches stock", "[fields]", Solid, Flat) {
  using Real = typename TestType::PixelType::ValueType;
  ForEachSeed(15, [](Random& random) {
    const Trial trial = FieldTrial<TestType>(random, 0.2);
    const bool usesSpacing = random.Chance(0.7);
    CheckClass<DisplacementFieldJacobianDeterminantFilter<TestType, Real>>(
        trial, Within<TestType>(kAmplitude), [&](auto& filter) { filter.SetUseImageSpacing(usesSpacing); });
  });
}

TEST_CASE("A transform's displacements match stock", "[fields]") {
  ForEachSeed(25, [](Random& random) {
    const Trial trial = FieldTrial<Flat>(random, 0, true);
    const Geometry& grid = trial.input.geometry;
    const auto transform = RandomTransform<2>(random, static_cast<Motion>(random.Integer(0, 6)), grid);
    // Stock takes the difference of two points, so they set the scale.
    CheckWhole<TransformToDisplacementFieldFilter<Flat>>(trial, Within<Flat>(100), [&](auto& filter) {
      filter.SetTransform(transform);
      filter.SetReferenceImage(ToGrid<2>(grid));
      filter.UseReferenceImageOn();
    });
  });
}

TEST_CASE("Fields match stock in each kernel", "[fields][each-kernel]") {
  Random random(1);
  CheckInverse(random, WholeTrial("small", RandomField(random, 2, {{{}, {35, 7, 1}}}, 2)), 2);
}

} // namespace
} // namespace voxa::testing
