// Where ITK has the filter, it is the reference. Elsewhere its definition is.

#if __has_include(<itkAdaptiveNonLocalMeansDenoisingImageFilter.h>)
#include <voxa/AdaptiveNonLocalMeansDenoisingImageFilter.h>
#define VOXA_HAS_STOCK
#endif

#include <itkDiscreteGaussianImageFilter.h>

#include <cfloat>
#include <cmath>
#include <numeric>

#include "Parity.h"
#include "voxa/detail/filters/NonLocalMeans.h"

namespace voxa::testing {
namespace {

using detail::NonLocalMeansParameters;

/// Blobs on a background of 0, under noise.
Picture Noisy(Random& random, int dimension, const Geometry& geometry) {
  Picture picture{dimension, {}, geometry, geometry.largest, {}};
  ForEachIndex(picture.box, [&](const Extent& index) {
    const auto [x, y, z] = detail::ToTriple(index);
    const double level = std::round(1.1 + std::sin(x / 5) + std::cos(y / 4 + z / 3));
    picture.values.push_back(level > 0 ? std::round(40 * level * level + random.Real(-15, 15)) : 0);
  });
  return picture;
}

/// The contract's row for this filter.
void CheckClose(const Picture& input, const Picture& expected, const Picture& actual) {
  const auto [least, greatest] = std::minmax_element(input.values.begin(), input.values.end());
  const double range = *greatest - *least;
  REQUIRE(actual.geometry == expected.geometry);
  double squares = 0;
  std::size_t far = 0;
  for (std::size_t pixel = 0; pixel < input.values.size(); ++pixel) {
    const double error = std::abs(actual.values.at(pixel) - expected.values.at(pixel));
    squares += error * error;
    far += error <= 1e-3 * range ? 0 : 1;
  }
  CHECK(std::sqrt(squares / static_cast<double>(input.values.size())) <= 1e-4 * range);
  CHECK(far <= input.values.size() / 1000);
}

/// What Rician noise of this variance adds to a squared pixel (Koay and Basser, 2006). It is found in float,
/// as by stock, since where that overflows decides the result.
float RicianBias(float mean, float variance) {
  const float ratio = mean * mean / variance;
  if (ratio > 1000) {
    return 0;
  }
  const auto bessel = [&](int order) { return static_cast<float>(std::cyl_bessel_i(order, ratio / 4.0)); };
  const float sum = (2 + ratio) * bessel(0) + ratio * bessel(1);
  const float factor = 2 + ratio - static_cast<float>(itk::Math::pi / 8) * std::exp(-ratio / 2) * (sum * sum);
  return std::isnan(factor) ? 0 : 2 * variance / (std::isinf(factor) ? 1 : factor);
}

class Definition {
public:
  Definition(const Picture& image, const NonLocalMeansParameters& parameters)
      : m_Image(image),
        m_Parameters(parameters),
        m_Greatest(static_cast<float>(*std::max_element(image.values.begin(), image.values.end()))) {
    const double count = detail::WindowPixels(parameters.meanRadius);
    ForEachIndex(image.box, [&](const Extent& pixel) {
      double sum = 0;
      double squares = 0;
      ForEachIndex(detail::Grow({pixel, {1, 1, 1}}, parameters.meanRadius), [&](Extent other) {
        for (int axis = 0; axis < 3; ++axis) {
          other[axis] = std::clamp(other[axis], image.box.start[axis], image.box.End(axis) - 1);
        }
        sum += Value(other);
        squares += Value(other) * Value(other);
      });
      m_Means.push_back(static_cast<float>(sum / count));
      m_Variances.push_back(static_cast<float>((squares - sum * sum / count) / (count - 1)));
    });
  }

  Picture Result() const {
    Picture result = m_Image;
    std::fill(result.values.begin(), result.values.end(), 0);
    ForEachIndex(m_Image.box, [&](const Extent& centre) {
      const std::vector<std::pair<Extent, double>> weights = WeightsOf(centre);
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0,
                                           [](double sum, const auto& entry) { return sum + entry.second; });
      for (const auto& entry : weights) {
        ForEachPair(centre, entry.first, [&](const Extent& own, const Extent& other) {
          result.values[Place(own)] += entry.second / total *
                                       std::pow(Value(other), m_Parameters.isRician ? 2 : 1) /
                                       static_cast<double>(Around(own, m_Parameters.patchRadius).Pixels());
        });
      }
    });
    return m_Parameters.isRician ? Unbiased(result) : result;
  }

private:
  /// For 3-D. Each pixel has the level of the last centre whose patch holds it.
  Picture Unbiased(Picture squares) const {
    Picture levels = m_Image;
    std::fill(levels.values.begin(), levels.values.end(), 0);
    ForEachIndex(m_Image.box, [&](const Extent& centre) {
      if (Counts(centre)) {
        const double level = LevelOf(centre);
        ForEachIndex(Around(centre, m_Parameters.patchRadius),
                     [&](const Extent& own) { levels.values[Place(own)] = level < FLT_MAX ? level : 0; });
      }
    });
    using Image = itk::Image<float, 3>;
    const Picture smooth = RunStock<itk::DiscreteGaussianImageFilter<Image, Image>>(
        WholeTrial("levels", levels), [](auto& filter) { filter.SetVariance(2); });
    for (std::size_t pixel = 0; pixel < squares.values.size(); ++pixel) {
      const auto variance = static_cast<float>(smooth.values[pixel]);
      const double bias = variance > 0 ? RicianBias(m_Means[pixel], variance) : 0;
      squares.values[pixel] = std::sqrt(std::max(squares.values[pixel] - bias, 0.0));
    }
    return squares;
  }

  std::size_t Place(const Extent& pixel) const { return m_Image.box.Offset(pixel); }
  double Value(const Extent& pixel) const { return m_Image.values[Place(pixel)]; }
  double Residual(const Extent& pixel) const { return Value(pixel) - m_Means[Place(pixel)]; }
  Box Around(const Extent& pixel, const Extent& radius) const {
    return Intersect(detail::Grow({pixel, {1, 1, 1}}, radius), m_Image.box);
  }

  /// The pixels of two patches that are both within the image.
  template <typename Visit>
  void ForEachPair(const Extent& a, const Extent& b, const Visit& visit) const {
    ForEachIndex(Around(a, m_Parameters.patchRadius), [&](const Extent& own) {
      const Extent other = {own[0] + b[0] - a[0], own[1] + b[1] - a[1], own[2] + b[2] - a[2]};
      if (m_Image.box.Contains({other, {1, 1, 1}})) {
        visit(own, other);
      }
    });
  }

  /// The mean square of a patch's residuals, less so much of another's.
  double MeanSquare(const Extent& a, const Extent& b, double ofOther) const {
    double sum = 0;
    int count = 0;
    ForEachPair(a, b, [&](const Extent& own, const Extent& other) {
      sum += std::pow(Residual(own) - ofOther * Residual(other), 2);
      ++count;
    });
    return sum / count;
  }

  bool Counts(const Extent& pixel) const {
    return Value(pixel) > 0 && std::min(m_Means[Place(pixel)], m_Variances[Place(pixel)]) > 1e-5F;
  }

  bool AreAlike(const Extent& a, const Extent& b) const {
    const auto isNear = [](float ratio, float threshold) {
      return ratio > threshold && ratio < 1 / threshold;
    };
    const float own = m_Means[Place(a)];
    const float other = m_Means[Place(b)];
    return a != b && Counts(a) && Counts(b) && isNear(m_Variances[Place(a)] / m_Variances[Place(b)], 0.5F) &&
           (isNear(own / other, 0.95F) || isNear((m_Greatest - own) / (m_Greatest - other), 0.95F));
  }

  double LevelOf(const Extent& centre) const {
    double level = FLT_MAX;
    ForEachIndex(Around(centre, m_Parameters.searchRadius), [&](const Extent& other) {
      level = AreAlike(centre, other) ? std::min(level, MeanSquare(other, other, 0)) : level;
    });
    return level;
  }

  std::vector<std::pair<Extent, double>> WeightsOf(const Extent& centre) const {
    std::vector<std::pair<Extent, double>> weights;
    const double level = LevelOf(centre);
    ForEachIndex(Around(centre, m_Parameters.searchRadius), [&](const Extent& other) {
      if (AreAlike(centre, other)) {
        weights.emplace_back(other, MeanSquare(centre, other, 1));
      }
    });
    double greatest = 0;
    for (auto& [other, weight] : weights) {
      weight = weight <= 3 * level ? std::exp(-weight / level) : 0;
      greatest = std::max(greatest, weight);
    }
    weights.emplace_back(centre, greatest > 0 ? greatest : 1);
    return weights;
  }

  const Picture& m_Image;
  NonLocalMeansParameters m_Parameters;
  float m_Greatest;
  std::vector<float> m_Means;
  std::vector<float> m_Variances;
};

void CheckDefinition(const Trial& trial, const NonLocalMeansParameters& parameters,
                     double worstShare = 0.05) {
  const detail::Operation operation =
      NonLocalMeans(FactsOf(trial.input, PixelType::Float32, PixelType::Float32), parameters, std::nullopt);
  const Picture expected = Definition(trial.input, parameters).Result();
  const Subject subject = [&](Backend backend, int pieces, int threads) {
    Extent limit = trial.input.box.size;
    limit[1] = detail::DivideUp(limit[1], pieces);
    GraphRun run =
        RunGraph(operation, PixelType::Float32, trial.input, Split(trial.input.box, limit), backend, threads);
    CheckClose(trial.input, expected, run.result);
    return std::pair(std::move(run.result), run.report);
  };
  CheckBackends(subject, trial, expected, Contract::OfRange(trial.input, worstShare));
}

TEST_CASE("Non-local means follow their definition", "[nonlocal]") {
  ForEachSeed(8, [](Random& random) {
    const int dimension = random.OneOf({2, 3, 3});
    Trial trial = WholeTrial(
        "noisy",
        Noisy(random, dimension, RandomTrial(random, dimension, PixelType::UInt8, {1, 2500}).input.geometry));
    trial.pieces = 3;
    const std::int64_t depth = dimension - 2;
    CheckDefinition(trial, {{random.Integer(1, 3), 2, 2 * depth}, {2 - depth, 1, depth}, {1, 1, depth}});
  });
}

TEST_CASE("Non-local means follow their definition for Rician noise", "[nonlocal]") {
  // A few of its ratios of signal to noise are near the one at which the bias ends.
  Random random(1);
  CheckDefinition(WholeTrial("noisy", Noisy(random, 3, {{{}, {40, 26, 12}}})),
                  {{2, 2, 2}, {1, 1, 1}, {1, 1, 1}, true}, 1e-3);
}

TEST_CASE("Non-local means follow their definition in each kernel", "[nonlocal][each-kernel]") {
  Random random(1);
  CheckDefinition(WholeTrial("small", Noisy(random, 2, {{{}, {35, 7, 1}}})),
                  {{1, 1, 0}, {2, 1, 0}, {1, 1, 0}});
}

#ifdef VOXA_HAS_STOCK
void CheckLikeStock(const Picture& image, bool isRician, bool hasMask) {
  using Image = itk::Image<float, 3>;
  using Filter = AdaptiveNonLocalMeansDenoisingImageFilter<Image>;
  CAPTURE(isRician, hasMask);
  Picture mask = image;
  for (std::size_t pixel = 0; pixel < mask.values.size(); ++pixel) {
    mask.values[pixel] = pixel % 50 < 30 ? 1 : 0;
  }
  const auto run = [&](Filter::Superclass& filter) {
    filter.SetInput(ToImage<Image>(image));
    filter.SetMaskImage(hasMask ? ToImage<Filter::MaskImageType>(mask) : nullptr);
    filter.SetUseRicianNoiseModel(isRician);
    filter.SetNeighborhoodSearchRadius(Image::SizeType::Filled(2));
    filter.SetNumberOfWorkUnits(1);
    filter.Update();
    CHECK(filter.GetNeighborhoodSearchSize() == 125);
    return ToPicture(*filter.GetOutput());
  };
  const Picture expected = run(*Filter::Superclass::New());
  for (const Backend backend : AcceleratedBackends()) {
    INFO(backend);
    const auto filter = Filter::New();
    filter->SetBackend(backend);
    CheckClose(image, expected, run(*filter));
  }
}

TEST_CASE("Non-local means match stock on random cases", "[nonlocal]") {
  ForEachSeed(16, [](Random& random) {
    const Picture image =
        Noisy(random, 3, RandomTrial(random, 3, PixelType::UInt8, {2, 8000}).input.geometry);
    const bool isRician = random.Chance(0.6);
    CheckLikeStock(image, isRician, random.Chance(0.4));
  });
}

TEST_CASE("Non-local means match stock on real volumes", "[nonlocal][shared]") {
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) {
    INFO(trial.name);
    Box band = trial.input.box;
    band.start[2] += band.size[2] / 2;
    band.size[2] = 8;
    Picture image = Crop(trial.input, band);
    image.geometry.largest = band;
    CheckLikeStock(image, false, false);
    CheckLikeStock(image, true, false);
  });
}
#endif

} // namespace
} // namespace voxa::testing
