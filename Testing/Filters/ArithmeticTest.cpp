// Each class is held to stock's filter in one set of types. In the others, its graph is held to stock's
// functor, which takes far less time to compile.

#include <voxa/AbsImageFilter.h>
#include <voxa/AbsoluteValueDifferenceImageFilter.h>
#include <voxa/AddImageFilter.h>
#include <voxa/AndImageFilter.h>
#include <voxa/DivideImageFilter.h>
#include <voxa/ExpImageFilter.h>
#include <voxa/LogImageFilter.h>
#include <voxa/MaskImageFilter.h>
#include <voxa/MaskNegatedImageFilter.h>
#include <voxa/MaximumImageFilter.h>
#include <voxa/MinimumImageFilter.h>
#include <voxa/MultiplyImageFilter.h>
#include <voxa/NotImageFilter.h>
#include <voxa/OrImageFilter.h>
#include <voxa/SqrtImageFilter.h>
#include <voxa/SquareImageFilter.h>
#include <voxa/SubtractImageFilter.h>
#include <voxa/XorImageFilter.h>

#include <numeric>

#include "Parity.h"

namespace voxa::testing {
namespace {

using detail::Binary;
using detail::Unary;
using Floats = itk::Image<float, 3>;
using Bytes = itk::Image<unsigned char, 3>;

template <typename T>
constexpr PixelType kTypeOf = *detail::FindPixelType<T>();

/// Other pixels on the trial's grid. Many are 0 or the same as the trial's, and none is -1, by which the
/// least int cannot be divided.
Picture SecondPicture(Random& random, const Trial& trial, PixelType type) {
  Picture second = RandomPicture(random, trial.input.dimension, type, trial.input.geometry,
                                 random.OneOf({Content::Noise, Content::Extremes, Content::Outliers}));
  for (std::size_t pixel = 0; pixel < second.values.size(); ++pixel) {
    const double own = second.values[pixel];
    const double value =
        random.OneOf({0.0, 3.0, detail::AsStored(trial.input.values[pixel], type), own, own});
    second.values[pixel] = value == -1 ? 1 : value;
  }
  return second;
}

template <typename A, typename B, typename Out, typename Functor>
void CheckFunctor(const Trial& trial, const Picture& second, const detail::Operand& operand,
                  const Functor& functor, const Describe& describe) {
  Picture expected = trial.input;
  expected.format = {kTypeOf<Out>};
  for (std::size_t pixel = 0; pixel < expected.values.size(); ++pixel) {
    const double other = operand.image ? second.values[pixel] : operand.constant;
    expected.values[pixel] = functor(static_cast<A>(trial.input.values[pixel]), static_cast<B>(other));
  }
  CheckGraph(trial, FactsOf(trial.input, kTypeOf<A>, kTypeOf<Out>), Crop(expected, trial.requested),
             Contract::Exact(), describe);
}

template <typename A, typename B, typename Out>
void CheckFunctors(const Trial& trial, Random& random, bool isConstant) {
  const Picture second = SecondPicture(random, trial, kTypeOf<B>);
  detail::Operand operand{kTypeOf<B>, std::nullopt, 7};
  if (!isConstant) {
    operand.image = detail::Array{detail::AllocateHostVolume({kTypeOf<B>}, second.box)};
    CopyToImage(second, second.box, operand.image->host);
  }
  const auto check = [&](Binary kind, const auto& functor) {
    CAPTURE(kind, isConstant);
    CheckFunctor<A, B, Out>(trial, second, operand, functor,
                            [&](const ImageFacts& images) { return Combine(images, kind, operand); });
  };
  check(Binary::Add, itk::Functor::Add2<A, B, Out>());
  check(Binary::Subtract, itk::Functor::Sub2<A, B, Out>());
  check(Binary::Multiply, itk::Functor::Mult<A, B, Out>());
  check(Binary::Divide, itk::Functor::Div<A, B, Out>());
  check(Binary::Maximum, itk::Functor::Maximum<A, B, Out>());
  check(Binary::Minimum, itk::Functor::Minimum<A, B, Out>());
  check(Binary::AbsoluteDifference, itk::Functor::AbsoluteValueDifference2<A, B, Out>());
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    check(Binary::And, itk::Functor::AND<A, B, Out>());
    check(Binary::Or, itk::Functor::OR<A, B, Out>());
    check(Binary::Xor, itk::Functor::XOR<A, B, Out>());
  }
  itk::Functor::MaskInput<A, B, Out> mask;
  mask.SetMaskingValue(3);
  mask.SetOutsideValue(9);
  CheckFunctor<A, B, Out>(trial, second, operand, mask,
                          [&](const ImageFacts& images) { return Mask(images, operand, 3, 9, false); });
}

TEMPLATE_TEST_CASE("Arithmetic has the bits of stock's functors", "[arithmetic]",
                   (std::tuple<short, unsigned char, unsigned char>), (std::tuple<int, short, float>),
                   (std::tuple<unsigned char, unsigned char, signed char>),
                   (std::tuple<unsigned short, unsigned char, short>),
                   (std::tuple<unsigned, unsigned, unsigned>), (std::tuple<float, short, short>),
                   (std::tuple<float, double, float>)) {
  using A = std::tuple_element_t<0, TestType>;
  ForEachSeed(6, [](Random& random) {
    const Trial trial = RandomTrial(random, 3, kTypeOf<A>, {1, 5000});
    CheckFunctors<A, std::tuple_element_t<1, TestType>, std::tuple_element_t<2, TestType>>(
        trial, random, std::is_same_v<A, short> && random.Chance(0.5));
  });
}

TEST_CASE("Arithmetic matches stock in each kernel", "[arithmetic][each-kernel]") {
  Random random(1);
  const Trial trial = SmallTrial(2, PixelType::Int16);
  const Picture second = SecondPicture(random, trial, PixelType::UInt8);
  const detail::Operand operand{PixelType::UInt8,
                                detail::Array{detail::AllocateHostVolume({PixelType::UInt8}, second.box)}};
  CopyToImage(second, second.box, operand.image->host);
  CheckFunctor<short, unsigned char, short>(
      trial, second, operand, itk::Functor::Div<short, unsigned char, short>(),
      [&](const ImageFacts& images) { return Combine(images, Binary::Divide, operand); });
}

template <typename TFilter>
void CheckBinaryClass() {
  ForEachSeed(4, [](Random& random) {
    using Second = typename TFilter::Input2ImageType;
    const Trial trial = RandomTrial(random, 3, kTypeOf<typename TFilter::InputImagePixelType>, {1, 5000});
    const Picture second = SecondPicture(random, trial, kTypeOf<typename Second::PixelType>);
    const bool isInPlace = random.Chance(0.3);
    CheckClass<TFilter>(trial, Contract::Exact(), [&](auto& filter) {
      filter.SetInput2(ToImage<Second>(second));
      filter.SetInPlace(isInPlace);
    });
  });
}

TEST_CASE("The classes that take two images match stock", "[arithmetic]") {
  CheckBinaryClass<AddImageFilter<Floats>>();
  CheckBinaryClass<SubtractImageFilter<Floats>>();
  CheckBinaryClass<MultiplyImageFilter<Floats>>();
  CheckBinaryClass<DivideImageFilter<Floats, Floats, Floats>>();
  CheckBinaryClass<MaximumImageFilter<Floats>>();
  CheckBinaryClass<MinimumImageFilter<Floats>>();
  CheckBinaryClass<AbsoluteValueDifferenceImageFilter<Floats, Floats, Floats>>();
  CheckBinaryClass<MaskImageFilter<Floats, Floats>>();
  CheckBinaryClass<MaskNegatedImageFilter<Floats, Floats>>();
  CheckBinaryClass<AndImageFilter<Bytes>>();
  CheckBinaryClass<OrImageFilter<Bytes>>();
  CheckBinaryClass<XorImageFilter<Bytes>>();
}

TEST_CASE("Either operand may be a constant, and a divisor of 0 is refused", "[arithmetic]") {
  using Divide = DivideImageFilter<Floats, Floats, Floats>;
  Random random(1);
  const Picture picture = SecondPicture(random, SmallTrial(3, PixelType::Float32), PixelType::Float32);
  const auto divide = [&](Backend backend, bool isFirst, float constant) {
    const auto filter = Divide::New();
    filter->SetBackend(backend);
    filter->SetInput(isFirst ? 1 : 0, ToImage<Floats>(picture));
    isFirst ? filter->SetConstant1(constant) : filter->SetConstant2(constant);
    filter->Update();
    return ToPicture(*filter->GetOutput());
  };
  for (const Backend backend : AcceleratedBackends()) {
    for (const bool isFirst : {false, true}) {
      CHECK(FindViolation(picture, divide(Backend::ITK, isFirst, 7), divide(backend, isFirst, 7),
                          Contract::Exact())
                .empty());
    }
    CHECK_THROWS_AS(divide(backend, false, 0), itk::ExceptionObject);
  }
}

/// The error of a function of one pixel is a share of its own result.
Contract Relative(const Picture& expected) {
  Contract contract;
  for (const double value : expected.values) {
    contract.scales.push_back(std::max<double>(std::abs(value), std::numeric_limits<float>::min()));
  }
  return contract;
}

template <typename TFilter>
void CheckUnaryClass(bool isExact) {
  ForEachSeed(6, [&](Random& random) {
    const Trial trial = RandomTrial(random, 3, kTypeOf<typename TFilter::InputImagePixelType>, {1, 5000});
    const auto configure = [](auto& /*filter*/) {};
    const Picture expected = RunStock<typename TFilter::Superclass>(trial, configure);
    CheckClass<TFilter>(trial, expected, isExact ? Contract::Exact() : Relative(expected), configure);
  });
}

TEST_CASE("The classes that apply a function match stock", "[arithmetic]") {
  CheckUnaryClass<AbsImageFilter<Floats, Floats>>(true);
  CheckUnaryClass<SquareImageFilter<Floats, Floats>>(true);
  CheckUnaryClass<SqrtImageFilter<Floats, Floats>>(false);
  CheckUnaryClass<ExpImageFilter<Floats, Floats>>(false);
  CheckUnaryClass<LogImageFilter<Floats, Floats>>(false);
  CheckUnaryClass<NotImageFilter<Bytes, Bytes>>(true);
}

TEST_CASE("Functions of every short have the bits of stock's functors", "[arithmetic]") {
  const Box box{{}, {64, 32, 32}};
  Picture picture{3, {PixelType::Int16}, {box}, box, std::vector<double>(box.Pixels())};
  std::iota(picture.values.begin(), picture.values.end(), -32768);
  const auto check = [&](Unary kind, const auto& functor) {
    CAPTURE(kind);
    CheckFunctor<short, short, short>(
        WholeTrial("every short", picture), picture, {}, [&](short value, short) { return functor(value); },
        [&](const ImageFacts& images) { return Transform(images, kind); });
  };
  check(Unary::Abs, itk::Functor::Abs<short, short>());
  check(Unary::Square, itk::Functor::Square<short, short>());
  check(Unary::Sqrt, itk::Functor::Sqrt<short, short>());
  check(Unary::Exp, itk::Functor::Exp<short, short>());
  check(Unary::Log, itk::Functor::Log<short, short>());
}

TEST_CASE("A functor of the program's own runs on stock ITK", "[arithmetic][fallback]") {
  const auto input = NoiseImage<Floats>({5, 4, 3});
  const auto check = [&](auto& filter, float expected) {
    filter.SetInput(input);
    filter.Update();
    CHECK(*filter.GetOutput()->GetBufferPointer() == expected);
    CHECK_THAT(filter.GetLastRun().reason, Catch::Contains("functor"));
  };
  const auto add = AddImageFilter<Floats>::New();
  add->SetConstant2(2);
  add->SetFunctor([](float a, float b) { return a * b; });
  check(*add, 2 * *input->GetBufferPointer());
  const auto root = SqrtImageFilter<Floats, Floats>::New();
  root->SetFunctor([](float a) { return -a; });
  check(*root, -*input->GetBufferPointer());
}

} // namespace
} // namespace voxa::testing
