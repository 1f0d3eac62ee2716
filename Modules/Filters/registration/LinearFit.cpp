#include "Filters/registration/LinearFit.h"

#include <itkRegularStepGradientDescentOptimizerv4.h>
#include <vnl/vnl_matrix_fixed.h>

#include <cmath>
#include <random>

#include "Core/Matrices.h"
#include "Filters/registration/Pyramid.h"

namespace voxa::detail {
namespace {

using Square = vnl_matrix_fixed<double, 3, 3>;

Square SquareOf(const Matrix& matrix) {
  Square square;
  for (unsigned int row = 0; row < 3; ++row) {
    square.set_row(row, matrix[row].data());
  }
  return square;
}

Matrix MatrixOf(const Square& square) {
  Matrix matrix{};
  for (unsigned int row = 0; row < 3; ++row) {
    std::copy_n(square[row], 3, matrix[row].begin());
  }
  return matrix;
}

/// For a small matrix.
Square ExponentialOf(const Square& square) {
  const Square identity = SquareOf(kIdentity);
  Square sum = identity;
  for (int power = 16; power > 0; --power) {
    sum = identity + square * sum / static_cast<double>(power);
  }
  return sum;
}

/// What ITK's optimiser is given. Its parameters are shifts, and then amounts of a few matrices whose
/// exponential multiplies the map's. A step of 1 in any of them moves a typical point about as far, so none
/// needs a scale.
class LinearCost final : public itk::ObjectToObjectMetricBaseTemplate<double> {
public:
  LinearCost(Metric& metric, int dimension, const Mass& mass, const Affine& start, bool isRigid)
      : m_Metric(metric), m_Dimension(dimension) {
    fit.map = {start.matrix, mass.centre, start(mass.centre)};
    for (int row = 0; row < dimension; ++row) {
      for (int column = isRigid ? row + 1 : 0; column < dimension; ++column) {
        Square& generator = m_Generators.emplace_back(0.0);
        generator(column, row) = isRigid ? -M_SQRT1_2 / mass.radius : 0;
        generator(row, column) = (isRigid ? M_SQRT1_2 : 1) / mass.radius;
      }
    }
    m_Parameters.SetSize(dimension + m_Generators.size());
    m_Parameters.Fill(0);
  }

  void Initialize() override {}
  bool HasLocalSupport() const override { return false; }
  unsigned int GetNumberOfParameters() const override { return m_Parameters.size(); }
  unsigned int GetNumberOfLocalParameters() const override { return m_Parameters.size(); }
  const ParametersType& GetParameters() const override { return m_Parameters; }
  void SetParameters(ParametersType& parameters) override {
    UpdateTransformParameters(DerivativeType(parameters - m_Parameters), 1);
  }

  void UpdateTransformParameters(const DerivativeType& step, double factor) override {
    Square change(0.0);
    for (unsigned int number = 0; number < step.size(); ++number) {
      m_Parameters[number] += factor * step[number];
      if (number < m_Dimension) {
        fit.map.offset[number] += factor * step[number];
      } else {
        change += m_Generators[number - m_Dimension] * (factor * step[number]);
      }
    }
    fit.map.matrix = MatrixOf(ExponentialOf(change) * SquareOf(fit.map.matrix));
  }

  double GetValue() const override { return Evaluate(false).similarity.GetValue(); }

  void GetDerivative(DerivativeType& derivative) const override {
    double value = 0;
    GetValueAndDerivative(value, derivative);
  }

  void GetValueAndDerivative(double& value, DerivativeType& derivative) const override {
    const Metric::Evaluation evaluation = Evaluate(true);
    value = fit.value;
    derivative.SetSize(m_Parameters.size());
    derivative.Fill(0); // It ends the optimisation.
    if (fit.count == 0) {
      return;
    }
    const Metric::Moments moments = m_Metric.FindMoments(evaluation);
    for (unsigned int axis = 0; axis < m_Dimension; ++axis) {
      derivative[axis] = moments[axis][0];
    }
    for (std::size_t number = 0; number < m_Generators.size(); ++number) {
      const Square change = m_Generators[number] * SquareOf(fit.map.matrix);
      for (unsigned int cell = 0; cell < 9; ++cell) {
        derivative[m_Dimension + number] += change(cell / 3, cell % 3) * moments[cell / 3][cell % 3 + 1];
      }
    }
  }

  mutable LinearFit fit;

private:
  Metric::Evaluation Evaluate(bool forMoments) const {
    Mapping mapping;
    mapping.Add(fit.map);
    Metric::Evaluation evaluation = m_Metric.Evaluate({}, mapping, forMoments);
    fit.value = evaluation.similarity.GetValue();
    fit.count = evaluation.similarity.GetCount();
    return evaluation;
  }

  Metric& m_Metric;
  unsigned int m_Dimension;
  std::vector<Square> m_Generators;
  ParametersType m_Parameters;
};

} // namespace

Mass FindMass(Executor& executor, const SecondImage& image) {
  const Grid grid = Coarsened(image.grid, 4 * FinestSpacing(image.grid));
  const std::vector<double> values = executor.Read(OnGrid(executor, image, grid));
  const auto indexOf = [&](std::size_t number) {
    return Box{{}, grid.size}.Index(static_cast<std::int64_t>(number));
  };
  const Extent inwards = {-1, -1, -grid.UnitRadius()[2]};
  std::vector<double> border;
  for (std::size_t number = 0; number < values.size(); ++number) {
    if (!Grow(grid.Bounds(), inwards).Contains({indexOf(number), {1, 1, 1}})) {
      border.push_back(values[number]);
    }
  }
  const auto median = border.begin() + static_cast<std::ptrdiff_t>(border.size() / 2);
  std::nth_element(border.begin(), median, border.end());

  const IndexToPoint toArm{ToPoint(grid).steps};
  double total = 0;
  double squares = 0;
  Triple sums{};
  for (std::size_t number = 0; number < values.size(); ++number) {
    const double weight = std::abs(values[number] - *median) + 1e-12;
    const Triple arm = toArm(ToTriple(indexOf(number)));
    total += weight;
    for (int axis = 0; axis < 3; ++axis) {
      sums[axis] += weight * arm[axis];
      squares += weight * arm[axis] * arm[axis];
    }
  }
  Mass mass;
  for (int axis = 0; axis < grid.dimension; ++axis) {
    mass.centre[axis] = grid.origin[axis] + sums[axis] / total;
    squares -= sums[axis] * sums[axis] / total;
  }
  mass.radius = std::fmax(std::sqrt(squares / total / grid.dimension), FinestSpacing(grid));
  return mass;
}

std::vector<Triple> SpreadPoints(const Grid& grid, std::int64_t count) {
  const double density = std::pow(static_cast<double>(count) / static_cast<double>(grid.Bounds().Pixels()),
                                  1.0 / grid.dimension);
  Extent cells = {1, 1, 1};
  for (int axis = 0; axis < grid.dimension; ++axis) {
    cells[axis] = std::llround(std::ceil(density * static_cast<double>(grid.size[axis])));
  }
  const IndexToPoint toPoint = ToPoint(grid);
  std::mt19937 random(1); // NOLINT(cert-msc*, *-random-generator-seed): a run repeats.
  std::vector<Triple> points(Box{{}, cells}.Pixels());
  for (std::size_t number = 0; number < points.size(); ++number) {
    Triple index{};
    auto rest = static_cast<std::int64_t>(number);
    for (int axis = 0; axis < grid.dimension; rest /= cells[axis++]) {
      const double place = static_cast<double>(rest % cells[axis]) + static_cast<double>(random()) * 0x1p-32;
      index[axis] = place / static_cast<double>(cells[axis]) * static_cast<double>(grid.size[axis] - 1);
    }
    points[number] = toPoint(index);
  }
  return points;
}

LinearFit FitLinear(Metric& metric, int dimension, const Mass& mass, const Affine& start, bool isRigid,
                    double spacing, std::int64_t iterations) {
  const itk::SmartPointer<LinearCost> cost = new LinearCost(metric, dimension, mass, start, isRigid);
  cost->UnRegister();
  const auto optimiser = itk::RegularStepGradientDescentOptimizerv4<double>::New();
  optimiser->SetMetric(cost);
  optimiser->SetLearningRate(std::min(spacing, mass.radius / 4) / 2);
  optimiser->SetMinimumStepLength(spacing / 200);
  optimiser->SetRelaxationFactor(0.7);
  optimiser->SetGradientMagnitudeTolerance(1e-100);
  optimiser->SetNumberOfIterations(iterations);
  if (iterations > 0) {
    optimiser->StartOptimization();
  } else {
    cost->GetValue();
  }
  return cost->fit;
}

Affine InverseOf(const Affine& affine) {
  return Composed({}, {Inverse(affine.matrix), affine.offset, affine.centre});
}

} // namespace voxa::detail
