// The two engines that evaluate a formula, with several inputs, components and a batch. The values are small
// whole numbers, so every order of addition is exact.

#include "Core/Counts.h"
#include "Engines/expression/Expression.h"
#include "Parity.h"
#include "voxa/detail/Executor.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::testing {
namespace {

using detail::Array;
using detail::Formula;

constexpr Box kBox = {{3, -2, 5}, {67, 9, 5}};
constexpr std::int64_t kBatch = 3;

template <typename T>
T* ValuesOf(const Array& array) {
  return reinterpret_cast<T*>(array.host.host);
}

template <typename T>
Array Noise(Random& random, int components, std::int64_t batch) {
  Array array{detail::AllocateHostVolume({*detail::FindPixelType<T>(), components}, kBox, batch)};
  std::generate_n(ValuesOf<T>(array), array.host.Bytes() / sizeof(T),
                  [&] { return static_cast<T>(random.Integer(-9, 9)); });
  return array;
}

/// A batch of scalars, one image of pairs that serves each member, and their product with the second of each
/// pair.
struct Product {
  explicit Product(Random random) : inputs{Noise<short>(random, 1, kBatch), Noise<float>(random, 2, 1)} {
    operation.AddInput({PixelType::Float32, 2});
    const Formula::Term scalar = formula.Pixel(0);
    term = formula.Multiply(scalar, formula.Pixel(1, 1));
  }

  float At(std::int64_t offset) const {
    return static_cast<float>(ValuesOf<short>(inputs[0])[offset]) *
           ValuesOf<float>(inputs[1])[2 * (offset % kBox.Pixels()) + 1];
  }

  std::vector<Array> Run(Backend backend, const Box& box) {
    std::vector<Array> outputs;
    REQUIRE(detail::Execute(operation, {{backend, true}, {}}, inputs, outputs, box).backend == backend);
    return outputs;
  }

  std::vector<Array> inputs;
  detail::Operation operation{PixelType::Int16};
  Formula formula{PixelType::Float32};
  Formula::Term term = 0;
};

TEST_CASE("An expression reads several images, and counts as it goes", "[expression][each-kernel]") {
  Product product(Random(1));
  const Formula::Term isNegative = product.formula.IsLess(product.term, product.formula.Constant(0));
  product.operation.Add(detail::Expression{product.formula, product.term, {isNegative}}, {0, 1},
                        {PixelType::Float32});
  product.operation.AddCounts(1);
  std::vector<float> expected(kBatch * kBox.Pixels());
  std::generate(expected.begin(), expected.end(), [&, offset = 0]() mutable { return product.At(offset++); });
  const std::uint64_t negatives =
      std::count_if(expected.begin(), expected.end(), [](float value) { return value < 0; });

  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(backend);
    const std::vector<Array> outputs = product.Run(backend, kBox);
    CHECK(std::equal(expected.begin(), expected.end(), ValuesOf<float>(outputs[0])));
    CHECK(detail::ReadCounts(outputs[1].host) == std::vector{negatives});
  }
}

/// The definition of each kind of term that reads others.
float Evaluate(Formula::Kind kind, float a, float b, float c) {
  switch (kind) {
    case Formula::Kind::Add:
      return a + b;
    case Formula::Kind::Multiply:
      return a * b;
    case Formula::Kind::Clamp:
      return std::clamp(a, b, c);
    case Formula::Kind::Select:
      return a != 0 ? b : c;
    case Formula::Kind::IsLess:
      return a < b ? 1 : 0;
    default:
      return a < b || a > c ? 1 : 0;
  }
}

TEST_CASE("The CPU gives any formula's value and counts, whichever terms it joins", "[expression]") {
  ForEachSeed(200, [](Random& random) {
    Product product{Random(random.Integer(0, 99))};
    Formula& formula = product.formula;
    std::vector<Formula::Term> terms = {0, product.term};
    std::vector<Formula::Term> counted;
    const auto row = [&] {
      return random.Chance(0.7) ? terms.back()
                                : terms[random.Integer(0, static_cast<std::int64_t>(terms.size()) - 1)];
    };
    const auto any = [&] { return random.Chance(0.3) ? row() : formula.Constant(random.OneOf({-1, 0, 2})); };
    for (int step = 0; step < 6; ++step) {
      const std::array operands = {row(), any(), any()};
      const auto [a, b, c] = operands;
      const std::array choices = {formula.Add(a, b),       formula.Multiply(a, b),
                                  formula.Clamp(a, -4, 7), formula.Select(a, b, c),
                                  formula.IsLess(a, b),    formula.IsOutside(a, 0, 3)};
      const std::int64_t choice = random.Integer(0, 5);
      if (choice < 4 || random.Chance(0.5)) {
        terms.push_back(choices[choice]);
      }
      if (choice >= 4) {
        counted.push_back(choices[choice]);
      }
    }
    counted.push_back(formula.IsLess(row(), terms[0]));
    product.operation.Add(detail::Expression{formula, terms.back(), counted}, {0, 1}, {PixelType::Float32});
    product.operation.AddCounts(counted.size());

    std::vector<float> expected(kBatch * kBox.Pixels());
    std::vector<std::uint64_t> counts(counted.size());
    std::vector<float> values(formula.Entries().size());
    for (std::size_t pixel = 0; pixel < expected.size(); ++pixel) {
      values[0] = ValuesOf<short>(product.inputs[0])[pixel];
      values[product.term] = product.At(static_cast<std::int64_t>(pixel));
      for (std::size_t term = product.term + 1; term < values.size(); ++term) {
        const auto& [kind, of, constant] = formula.Entries()[term];
        values[term] = kind == Formula::Kind::Constant
                           ? static_cast<float>(constant)
                           : Evaluate(kind, values[of[0]], values[of[1]], values[of[2]]);
      }
      expected[pixel] = values[terms.back()];
      for (std::size_t test = 0; test < counts.size(); ++test) {
        counts[test] += values[counted[test]] != 0 ? 1 : 0;
      }
    }
    const std::vector<Array> outputs = product.Run(Backend::CPU, kBox);
    CHECK(std::equal(expected.begin(), expected.end(), ValuesOf<float>(outputs[0])));
    CHECK(detail::ReadCounts(outputs[1].host) == counts);
  });
}

TEST_CASE("The CPU counts and clamps after a sum and a product, whether or not the bounds are the same",
          "[expression]") {
  const double highest = GENERATE(7, 3);
  Product product(Random(5));
  Formula& formula = product.formula;
  const Formula::Term scaled =
      formula.Multiply(formula.Add(product.term, formula.Constant(1)), formula.Constant(0.5));
  const Formula::Term clamped = formula.Clamp(scaled, -4, 7);
  const std::vector counted = {formula.IsLess(scaled, formula.Constant(-4)),
                               formula.IsGreater(scaled, formula.Constant(highest))};
  product.operation.Add(detail::Expression{formula, clamped, counted}, {0, 1}, {PixelType::Float32});
  product.operation.AddCounts(counted.size());

  std::vector<float> expected;
  std::vector<std::uint64_t> counts(2);
  for (std::int64_t pixel = 0; pixel < kBatch * kBox.Pixels(); ++pixel) {
    const float value = (product.At(pixel) + 1) / 2;
    expected.push_back(std::clamp(value, -4.0F, 7.0F));
    counts[0] += value < -4 ? 1 : 0;
    counts[1] += value > highest ? 1 : 0;
  }
  REQUIRE(counts[0] * counts[1] > 0);
  const std::vector<Array> outputs = product.Run(Backend::CPU, kBox);
  CHECK(std::equal(expected.begin(), expected.end(), ValuesOf<float>(outputs[0])));
  CHECK(detail::ReadCounts(outputs[1].host) == counts);
}

TEST_CASE("Three reductions leave the sums of each member", "[expression][each-kernel]") {
  Product product(Random(2));
  const detail::PixelFormat sums{PixelType::Float32, 2};
  const Formula::Term one = product.formula.Constant(1);
  product.operation.Add(detail::Reduce{product.formula, {product.term, one}}, {0, 1}, sums);
  for (const int axis : {1, 2}) {
    product.operation.Add(detail::SumOfRows(sums, 1, kBox.size[axis]), {product.operation.Last()}, sums);
  }
  std::vector<float> expected(2 * kBatch);
  for (std::int64_t offset = 0; offset < kBatch * kBox.Pixels(); ++offset) {
    expected[2 * (offset / kBox.Pixels())] += product.At(offset);
    expected[2 * (offset / kBox.Pixels()) + 1] += 1;
  }

  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(backend);
    const Array total = product.Run(backend, {{}, {1, 1, 1}})[0];
    CHECK(std::vector(ValuesOf<float>(total), ValuesOf<float>(total) + 2 * kBatch) == expected);
  }
}

} // namespace
} // namespace voxa::testing
