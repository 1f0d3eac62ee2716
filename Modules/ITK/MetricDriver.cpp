#include "voxa/detail/MetricDriver.h"

#include <algorithm>
#include <numeric>

#include "Core/DeviceErrors.h"
#include "Engines/metrics/ParzenRows.h"
#include "Filters/registration/Metric.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail {
namespace {

constexpr double kExpectedEvaluations = 100;

Threads AtMost(int count) {
  Threads threads = ApplicationThreads();
  threads.count = std::clamp(count, 1, threads.count);
  return threads;
}

void AddTo(const Volume& derivative, std::int64_t entry, double value) {
  if (derivative.format.type == PixelType::Float32) {
    reinterpret_cast<float*>(derivative.host)[entry] += static_cast<float>(value);
  } else {
    reinterpret_cast<double*>(derivative.host)[entry] += value;
  }
}

} // namespace

class MetricDriver::Kept {
public:
  Kept(const Request& request, const BackendRequest& backend, const MetricInputs& inputs)
      : stamp(request.stamp),
        options{backend, AtMost(request.threads)},
        m_Dimension(inputs.domain.dimension),
        m_Cost(CostOfMetric(request.parameters, inputs, kExpectedEvaluations)),
        m_Executor(m_Cost, options, m_Cost.InputsWith(inputs.moving.image.pixels),
                   m_Cost.grid.value().Bounds()) {
    const Grid& domain = inputs.domain;
    Triple middle = ToTriple(domain.start);
    for (int axis = 0; axis < m_Dimension; ++axis) {
      middle[axis] += static_cast<double>(domain.size[axis]) / 2;
      m_Reach = std::max(m_Reach, static_cast<double>(domain.size[axis]) * domain.spacing[axis] / 2);
    }
    m_Centre = ToPoint(domain)(middle);
    m_Metric.emplace(m_Executor, request.parameters, inputs, m_Centre);
  }

  /// A device that fails takes with it what only it held, and the CPU then starts afresh.
  Result Evaluate(const Request& request) {
    try {
      return Compute(request);
    } catch (const DeviceError&) {
      if (options.request.isStrict || m_Executor.Report().backend != Backend::CPU) {
        throw;
      }
    }
    m_Metric.emplace(m_Executor, request.parameters, request.inputs(), m_Centre);
    return Compute(request);
  }

  const std::vector<std::uint64_t> stamp;
  const RunOptions options;

private:
  Result Compute(const Request& request) {
    m_Executor.Forget();
    const bool wantsDerivative = request.derivative.HasPixels();
    const bool isLinear = request.moving.fields.empty();
    const Metric::Evaluation evaluation =
        m_Metric->Evaluate(request.fixed, request.moving, wantsDerivative && isLinear);
    const Similarity& similarity = evaluation.similarity;
    Result result{{}, similarity.GetValue(), static_cast<std::uint64_t>(similarity.GetCount()), {}, {}};
    const std::size_t cells = similarity.Factors().size();
    for (std::size_t cell = 1; cell <= cells; ++cell) {
      const std::size_t columns = similarity.Histogram().size() / cells;
      result.probabilities.push_back(similarity.Histogram()[cell * columns - 1] / similarity.GetCount());
    }
    if (wantsDerivative && result.count > 0) {
      result.slopes.resize(request.isLocal ? 0 : cells * request.localParameters);
      isLinear ? AddLinear(request, evaluation, result) : AddByPoints(request, evaluation, result);
      for (double& slope : result.slopes) {
        slope /= -request.parameters.movingBins.width * similarity.GetCount();
      }
    }
    result.report = m_Executor.Report();
    return result;
  }

  /// The Jacobian of any linear transform is an affine function of the point. So a few of its values say what
  /// each moment adds to each parameter.
  void AddLinear(const Request& request, const Metric::Evaluation& evaluation, Result& result) {
    const std::size_t parameters = request.localParameters;
    const std::size_t parts = m_Dimension + 1;
    std::vector<std::vector<double>> jacobians(parts, std::vector<double>(m_Dimension * parameters));
    request.jacobian(m_Centre, jacobians[0].data());
    for (std::size_t part = 1; part < parts; ++part) {
      Triple point = m_Centre;
      point[part - 1] += m_Reach;
      request.jacobian(point, jacobians[part].data());
      std::transform(jacobians[part].begin(), jacobians[part].end(), jacobians[0].begin(),
                     jacobians[part].begin(),
                     [&](double there, double here) { return (there - here) / m_Reach; });
    }
    const auto contract = [&](const double* moments, std::size_t pitch, double* sums) {
      for (std::size_t moment = 0; moment < m_Dimension * parts; ++moment) {
        const double amount = moments[moment / parts * pitch + moment % parts];
        const double* const row = &jacobians[moment % parts][moment / parts * parameters];
        for (std::size_t parameter = 0; parameter < parameters; ++parameter) {
          sums[parameter] += amount * row[parameter];
        }
      }
    };
    std::array<double, 12> moments{};
    const Metric::Moments found = m_Metric->FindMoments(evaluation);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::copy(found[axis].begin(), found[axis].end(), &moments[4 * axis]);
    }
    std::vector<double> sums(parameters);
    contract(moments.data(), 4, sums.data());
    for (std::size_t parameter = 0; parameter < parameters; ++parameter) {
      AddTo(request.derivative, static_cast<std::int64_t>(parameter), sums[parameter]);
    }
    for (std::size_t cell = 0; cell < result.probabilities.size(); ++cell) {
      if (result.probabilities[cell] > 0) {
        contract(&evaluation.similarity.Histogram()[cell * (m_Dimension * parts + 1)], parts,
                 &result.slopes[cell * parameters]);
      }
    }
  }

  /// Calls `use(first, count, products)` for each run of points in turn, with each one's vector times its
  /// Jacobian.
  template <typename Use>
  void ForEachProduct(const Request& request, const Volume& vectors, const Use& use) const {
    constexpr std::int64_t kRun = 1024;
    constexpr std::int64_t kRuns = 128;
    const auto parameters = static_cast<std::int64_t>(request.localParameters);
    const std::vector<Move>& moves = request.moving.moves;
    // A field that only linear transforms follow has one Jacobian everywhere.
    const bool isUniform =
        request.isLocal && request.moving.fields.size() == 1 && moves[0].kind != Move::Kind::Affine;
    std::vector<double> uniform(m_Dimension * parameters);
    request.jacobian(m_Centre, uniform.data());
    std::vector<double> products(kRuns * kRun * parameters);
    for (std::int64_t first = 0, points = m_Metric->CountPoints(); first < points; first += kRuns * kRun) {
      const std::int64_t count = std::min(kRuns * kRun, points - first);
      ParallelFor(options.threads, DivideUp(count, kRun), [&](std::int64_t run, int /*worker*/) {
        std::vector<double> rows = uniform;
        for (std::int64_t point = run * kRun; point < std::min(count, (run + 1) * kRun); ++point) {
          const double* const vector =
              reinterpret_cast<const double*>(vectors.host) + (first + point) * m_Dimension;
          if (!isUniform &&
              std::any_of(vector, vector + m_Dimension, [](double part) { return part != 0; })) {
            request.jacobian(m_Metric->PointAt(first + point), rows.data());
          }
          for (std::int64_t parameter = 0; parameter < parameters; ++parameter) {
            double sum = 0;
            for (std::int64_t axis = 0; axis < m_Dimension; ++axis) {
              sum += vector[axis] * rows[axis * parameters + parameter];
            }
            products[point * parameters + parameter] = sum;
          }
        }
      });
      use(first, count, products.data());
    }
  }

  /// With a field in the transform, the host takes each point through stock's Jacobian.
  void AddByPoints(const Request& request, Metric::Evaluation evaluation, Result& result) {
    const auto parameters = static_cast<std::int64_t>(request.localParameters);
    const bool fillsSlopes = !result.slopes.empty();
    Array vectors = m_Metric->FindVectors(evaluation, !fillsSlopes, PixelType::Float64);
    m_Executor.Show(vectors);
    std::vector<double> sums(parameters);
    if (fillsSlopes) {
      m_Executor.Show(evaluation.fixedValues);
      m_Executor.Show(evaluation.movingValues);
    }
    ForEachProduct(request, vectors.host,
                   [&](std::int64_t first, std::int64_t count, const double* products) {
                     if (fillsSlopes) {
                       return AddSlopes(request, evaluation, first, count, products, result.slopes);
                     }
                     for (std::int64_t point = 0; point < count; ++point, products += parameters) {
                       if (!request.isLocal) {
                         std::transform(sums.begin(), sums.end(), products, sums.begin(), std::plus());
                       } else if (const std::int64_t pixel = m_Metric->PixelAt(first + point); pixel >= 0) {
                         for (std::int64_t parameter = 0; parameter < parameters; ++parameter) {
                           AddTo(request.derivative, pixel * parameters + parameter, products[parameter]);
                         }
                       }
                     }
                   });
    for (std::size_t entry = 0; entry < result.slopes.size(); ++entry) {
      sums[entry % parameters] += result.slopes[entry] * evaluation.similarity.Factors()[entry / parameters];
    }
    for (std::int64_t parameter = 0; parameter < parameters; ++parameter) {
      AddTo(request.derivative, parameter, sums[parameter] * evaluation.similarity.GlobalShare());
    }
  }

  static void AddSlopes(const Request& request, const Metric::Evaluation& evaluation, std::int64_t first,
                        std::int64_t count, const double* products, std::vector<double>& slopes) {
    const std::size_t parameters = request.localParameters;
    const Volume& fixed = evaluation.fixedValues.host;
    cpu::ParzenRun run{};
    for (std::int64_t done = 0; done < count; done += run.count) {
      run.count = std::min(cpu::ParzenRun::kLength, count - done);
      const std::size_t offset = (first + done) * fixed.format.Bytes();
      cpu::ParzenRows().place(ParzenOf(request.parameters), fixed.format.type, fixed.host + offset,
                              evaluation.movingValues.host.host + offset, run);
      for (std::int64_t point = 0; point < run.count; ++point, products += parameters) {
        const std::array<double, 4> taps = run.SlopesAt(point);
        for (std::size_t entry = 0; run.cells[point] >= 0 && entry < 4 * parameters; ++entry) {
          slopes[run.cells[point] * parameters + entry] +=
              taps[entry / parameters] * products[entry % parameters];
        }
      }
    }
  }

  int m_Dimension;
  Operation m_Cost;
  Executor m_Executor;
  Triple m_Centre{};
  double m_Reach = 0; ///< About the domain's radius.
  std::optional<Metric> m_Metric;
};

MetricDriver::MetricDriver(itk::Object& object) : RegistrationDriver(object) {}

MetricDriver::~MetricDriver() = default;

void MetricDriver::Release() const {
  m_Kept.reset();
  LogAgain();
}

MetricDriver::Result MetricDriver::Evaluate(const Request& request, const BackendRequest& backend) const {
  const std::vector<Move>& moves = request.moving.moves;
  if (std::any_of(moves.begin(), moves.end(),
                  [](const Move& move) { return move.kind == Move::Kind::Spline; })) {
    throw NotAccelerated("its moving transform has a B-spline");
  }
  if (!m_Kept || m_Kept->stamp != request.stamp || m_Kept->options.request.backend != backend.backend) {
    m_Kept.reset();
    m_Kept = std::make_unique<Kept>(request, backend, request.inputs());
  }
  return m_Kept->Evaluate(request);
}

} // namespace voxa::detail
