#include "Filters/registration/Registration.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "Filters/Steps.h"
#include "Filters/registration/LinearFit.h"
#include "Filters/registration/Pyramid.h"
#include "Filters/registration/Syn.h"
#include "Filters/statistics/Percentiles.h"

namespace voxa::detail {
namespace {

using Settings = RegistrationSettings;
using Range = std::array<double, 2>;

constexpr const char* kApart = "the images do not overlap";

/// Without the outliers, which would leave few bins for the rest.
Range UsefulRange(Workspace& workspace, const Array& image, const std::string& name) {
  const Surveyor surveyor = workspace.Survey({image});
  Sample sample{image.host.format.type};
  sample.skipsInfinities = true;
  const Moments moments = surveyor({sample, {}, false}).moments;
  if (!(moments.least < moments.greatest)) {
    throw ArgumentError("register: " + name + " is constant, and so has nothing to align");
  }
  const std::vector<double> ends = FindPercentiles(surveyor, sample, moments, {0.5, 99.5});
  return ends[0] < ends[1] ? Range{ends[0], ends[1]} : Range{moments.least, moments.greatest};
}

/// From 0 to 1. NaN becomes 0.
SecondImage Normalized(Executor& executor, const SecondImage& image, const Range& range) {
  StepGraph step(image.pixels);
  step.AddFormula({0}, PixelType::Float32, [&](Formula& f) {
    const Formula::Term pixel = f.Pixel();
    const Formula::Term above = f.Add(pixel, f.Constant(-range[0]));
    const Formula::Term share = f.Clamp(f.Multiply(above, f.Constant(1 / (range[1] - range[0]))), 0, 1);
    const Formula::Term isKnown = f.IsFinite(share);
    return f.Select(isKnown, share, f.Constant(0));
  });
  return {image.grid, step.Run(executor)};
}

Triple MiddleOf(const Grid& grid) {
  const Triple size = ToTriple(grid.size);
  return ToPoint(grid)({(size[0] - 1) / 2, (size[1] - 1) / 2, (size[2] - 1) / 2});
}

class Stages {
public:
  Stages(Executor& executor, MaskedImage fixed, SecondImage moving, const Settings& settings)
      : m_Executor(executor),
        m_Fixed(std::move(fixed)),
        m_Moving(std::move(moving)),
        m_Settings(settings),
        m_Grid(m_Fixed.image.grid),
        m_Mass(FindMass(executor, Level(UsualLevels(false)[0].shrink).fixed.image)) {}

  Alignment Run() {
    LinearFit fit{m_Settings.start == Settings::Start::Headers ? Affine{} : SearchStart()};
    for (const Settings::Model model : {Settings::Model::Rigid, Settings::Model::Affine}) {
      const bool isOwn = model == m_Settings.model;
      for (const auto& [shrink, iterations] : isOwn ? m_Settings.levels : UsualLevels(false)) {
        Metric metric = MetricAt(shrink, isOwn ? m_Settings.metric : MetricKind::MutualInformation);
        fit = FitLinear(metric, m_Grid.dimension, m_Mass, fit.map, model == Settings::Model::Rigid,
                        SpacingAt(shrink), iterations);
        if (fit.count == 0) {
          throw ArgumentError(std::string("register: ") + kApart + (m_Fixed.mask ? " within the mask" : ""));
        }
      }
      if (isOwn) {
        return {m_Grid, Composed({}, fit.map), {}, fit.value};
      }
    }
    return Deform(Composed({}, fit.map));
  }

private:
  double SpacingAt(std::int64_t shrink) const {
    return FinestSpacing(Coarsened(m_Grid, static_cast<double>(shrink) * FinestSpacing(m_Grid)));
  }

  /// The images stay whole, and only the domain shrinks. Each doubling smooths them by one more pixel.
  MetricInputs Level(std::int64_t shrink) {
    const double finest = FinestSpacing(m_Grid);
    const double sigma = finest * std::log2(SpacingAt(shrink) / finest);
    if (m_Smoothed.count(sigma) == 0) {
      m_Smoothed[sigma] = {Smoothed(m_Executor, m_Fixed.image, sigma), Smoothed(m_Executor, m_Moving, sigma)};
    }
    return {{m_Smoothed[sigma][0], m_Fixed.mask},
            {m_Smoothed[sigma][1]},
            Coarsened(m_Grid, static_cast<double>(shrink) * finest)};
  }

  MetricParameters ParametersOf(MetricKind kind) const {
    // Smoothing may take a value a little beyond its range.
    HistogramAxis bins = BinsBetween(0, 1, MetricParameters().bins);
    bins.least = -0.001;
    bins.greatest = 1.001;
    // The pixels are of float, whose rounding must not pass for contrast.
    const double epsilon = kind == MetricKind::NeighbourhoodCorrelation ? 1e-9 : DBL_EPSILON;
    return {kind, epsilon, m_Settings.radius, MetricParameters().bins, bins, bins};
  }

  Metric MetricAt(std::int64_t shrink, MetricKind kind) {
    MetricInputs inputs = Level(shrink);
    if (kind != MetricKind::NeighbourhoodCorrelation) {
      const std::int64_t count = std::clamp<std::int64_t>(inputs.domain.Bounds().Pixels(), 1 << 14, 1 << 18);
      inputs.points = SpreadPoints(m_Grid, count);
    }
    return {m_Executor, ParametersOf(kind), std::move(inputs), m_Mass.centre};
  }

  /// Fits rigidly from each of a few places on the coarsest level.
  Affine SearchStart() {
    const std::int64_t shrink = UsualLevels(false)[0].shrink;
    const Triple centre = FindMass(m_Executor, Level(shrink).moving.image).centre;
    std::vector<Affine> starts = {{}, {kIdentity, MiddleOf(m_Grid), MiddleOf(m_Moving.grid)}};
    // Heads differ most in how far they nod, which is about x.
    const int first = m_Grid.dimension - 2;
    for (const double angle : {0.0, 0.4, -0.4}) {
      Matrix& turn = starts.emplace_back(Affine{kIdentity, m_Mass.centre, centre}).matrix;
      turn[first][first] = turn[first + 1][first + 1] = std::cos(angle);
      turn[first + 1][first] = std::sin(angle);
      turn[first][first + 1] = -std::sin(angle);
    }
    Metric metric = MetricAt(shrink, MetricKind::MutualInformation);
    std::vector<LinearFit> fits;
    double mostPoints = 0;
    for (const Affine& start : starts) {
      fits.push_back(FitLinear(metric, m_Grid.dimension, m_Mass, start, true, 2 * SpacingAt(shrink), 40));
      mostPoints = std::max(mostPoints, fits.back().count);
    }
    // A few points can agree by chance.
    const auto score = [&](const LinearFit& fit) { return fit.count > mostPoints / 2 ? fit.value : 0; };
    return std::min_element(fits.begin(), fits.end(),
                            [&](const LinearFit& a, const LinearFit& b) { return score(a) < score(b); })
        ->map;
  }

  Alignment Deform(const Affine& linear) {
    constexpr std::size_t kWindow = 10;
    constexpr double kLeastProgress = 1e-6;
    SynParameters parameters{ParametersOf(m_Settings.metric), 0.1};
    Alignment alignment{m_Grid, linear, {}};
    std::array<SynHalf, 2> halves;
    halves[1].initial.Add(linear);
    std::optional<Syn> syn;
    Grid domain;
    for (const auto& [shrink, iterations] : m_Settings.levels) {
      const MetricInputs level = Level(shrink);
      halves = syn ? syn->Halves() : halves;
      halves[0].source = level.fixed;
      halves[1].source = level.moving;
      for (SynHalf& half : halves) {
        for (Array* field : {&half.toMiddle, &half.fromMiddle}) {
          *field = syn ? OnGrid(m_Executor, {domain, *field}, level.domain)
                       : ZeroField(m_Executor, level.domain, m_Moving.pixels);
        }
      }
      domain = level.domain;
      syn.emplace(m_Executor, domain, std::exchange(halves, {}), Threads());
      ConvergenceWindow window(kWindow);
      for (std::int64_t done = 0; done < iterations; ++done) {
        alignment.metric = syn->Advance(parameters);
        if (window.Add(alignment.metric).value_or(1) < kLeastProgress) {
          break;
        }
      }
    }
    for (const std::size_t from : {0, 1}) {
      m_Executor.Show(
          alignment.fields.emplace_back(OnGrid(m_Executor, {domain, syn.value().Joined(from)}, m_Grid)));
    }
    return alignment;
  }

  Executor& m_Executor;
  MaskedImage m_Fixed;
  SecondImage m_Moving;
  const Settings& m_Settings;
  Grid m_Grid;
  std::map<double, std::array<SecondImage, 2>> m_Smoothed; ///< By sigma.
  Mass m_Mass;
};

} // namespace

Mapping Alignment::Forward() const {
  Mapping mapping{grid.dimension, {}, {}};
  if (!fields.empty()) {
    mapping.Add(Move::Kind::Field, {grid, fields[0]});
  }
  mapping.Add(linear);
  return mapping;
}

Mapping Alignment::Backward() const {
  Mapping mapping{grid.dimension, {}, {}};
  mapping.Add(InverseOf(linear));
  if (!fields.empty()) {
    mapping.Add(Move::Kind::Field, {grid, fields[1]});
  }
  return mapping;
}

std::vector<Settings::Level> UsualLevels(bool isSyn) {
  return isSyn ? std::vector<Settings::Level>{{8, 100}, {4, 70}, {2, 50}, {1, 20}}
               : std::vector<Settings::Level>{{8, 200}, {4, 200}, {2, 100}, {1, 50}};
}

Alignment Register(Workspace& workspace, const MaskedImage& fixed, const SecondImage& moving,
                   const Settings& settings) {
  if (fixed.mask) {
    const Array& mask = fixed.mask->pixels;
    const Sample sample{mask.host.format.type, 0, {}, 1};
    if (workspace.Survey({mask, mask})({sample, {}, false}).moments.count == 0) {
      throw ArgumentError("register: the mask is empty");
    }
  }
  Range ofFixed = UsefulRange(workspace, fixed.image.pixels, "the fixed image");
  Range ofMoving = UsefulRange(workspace, moving.pixels, "the moving image");
  if (settings.metric == MetricKind::MeanSquares) {
    ofFixed = ofMoving = {std::min(ofFixed[0], ofMoving[0]), std::max(ofFixed[1], ofMoving[1])};
  }
  Executor& executor = workspace.GetExecutor();
  return Stages(executor, {Normalized(executor, fixed.image, ofFixed), fixed.mask},
                Normalized(executor, moving, ofMoving), settings)
      .Run();
}

} // namespace voxa::detail
