#include <voxa/BinShrinkImageFilter.h>
#include <voxa/ShrinkImageFilter.h>

#include "Parity.h"

namespace voxa::testing {
namespace {

template <typename TFilter>
void CheckShrinking(Trial trial, Random& random, const Contract& contract) {
  typename TFilter::ShrinkFactorsType factors;
  for (unsigned int axis = 0; axis < factors.size(); ++axis) {
    // Stock refuses an image that does not hold one whole bin.
    factors[axis] = random.Integer(1, std::clamp<std::int64_t>(trial.input.box.size[axis] / 2, 1, 5));
  }
  CAPTURE(factors);
  const auto configure = [&](auto& filter) { filter.SetShrinkFactors(factors); };
  const auto stock = TFilter::Superclass::New();
  stock->SetInput(ToImage<typename TFilter::InputImageType>(trial.input));
  configure(*stock);
  stock->UpdateOutputInformation();
  trial.requested = GetGeometry(*stock->GetOutput()).largest;
  CheckClass<TFilter>(trial, contract, configure);
}

using Shorts = itk::Image<short, 3>;
using Floats = itk::Image<float, 2>;

TEST_CASE("Shrinking has stock's bits", "[shrink]") {
  ForEachSeed(20, [](Random& random) {
    const Trial trial = RandomTrial(random, 3, PixelType::Int16);
    CheckShrinking<ShrinkImageFilter<Shorts, Shorts>>(trial, random, Contract::Exact());
    CheckShrinking<BinShrinkImageFilter<Shorts, Shorts>>(trial, random, Contract::Exact());
    CheckShrinking<BinShrinkImageFilter<Floats, Floats>>(RandomTrial(random, 2, PixelType::Float32), random,
                                                         Contract::Exact());
  });
}

TEST_CASE("Shrinking matches stock in each kernel", "[shrink][each-kernel]") {
  Random random(1);
  const Trial trial = SmallTrial(3, PixelType::Int16);
  CheckShrinking<ShrinkImageFilter<Shorts, Shorts>>(trial, random, Contract::Exact());
  CheckShrinking<BinShrinkImageFilter<Shorts, Shorts>>(trial, random, Contract::Exact());
}

} // namespace
} // namespace voxa::testing
