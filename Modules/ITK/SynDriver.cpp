#include "voxa/detail/SynDriver.h"

#include "Core/Scoped.h"
#include "Filters/registration/Metric.h"
#include "Filters/registration/Syn.h"

namespace voxa::detail {

RunReport SynDriver::RunLevel(const Level& level, const BackendRequest& backend) {
  constexpr double kEvaluationsPerIteration = 5;
  const Grid& domain = level.domain;
  if (domain.start != Extent{} || level.window < 2 ||
      *std::min_element(domain.size.begin(), domain.size.begin() + domain.dimension) < Syn::kLeastSize) {
    throw NotAccelerated(
        "its domain does not start at index 0 or is thinner than 4 pixels, or its window is under 2");
  }
  if (std::max(level.initial[0].fields.size(), level.initial[1].fields.size()) > 3) {
    throw NotAccelerated("an initial transform has more than 3 displacement fields");
  }
  level.fields(); // What cannot be accelerated must show before the first iteration.
  const Operation cost = CostOfMetric(level.parameters().metric, {level.images[0], level.images[1], domain},
                                      kEvaluationsPerIteration * level.iterations);
  const RunOptions options{backend, level.threads};
  Executor executor(cost, options, cost.InputsWith(level.images[1].image.pixels), domain.Bounds());
  std::optional<Syn> syn;
  const auto fieldOf = [](std::array<SynHalf, 2>& halves, std::size_t number) -> Array& {
    return number % 2 == 0 ? halves[number / 2].toMiddle : halves[number / 2].fromMiddle;
  };
  const auto show = [&] {
    level.publish([&](const Fields& fields) {
      for (std::size_t number = 0; number < fields.size(); ++number) {
        Array field = fieldOf(syn.value().Halves(), number);
        executor.Show(field);
        CopyAsType(field.host, fields[number], level.threads);
      }
    });
    syn.reset();
    executor.Forget();
  };
  const Scoped<std::function<void()>> shows(m_Show, nullptr);
  ConvergenceWindow window(level.window);
  try {
    while (level.begin()) {
      if (!syn) {
        std::array<SynHalf, 2> halves = {
            {{level.images[0], level.initial[0], {}, {}}, {level.images[1], level.initial[1], {}, {}}}};
        const Fields fields = level.fields();
        for (std::size_t number = 0; number < fields.size(); ++number) {
          fieldOf(halves, number) = {AsType(fields[number], PixelType::Float32, level.threads)};
        }
        syn.emplace(executor, domain, std::move(halves), level.threads);
      }
      const double value = syn->Advance(level.parameters());
      m_Show = show;
      level.end(value, window.Add(value));
    }
  } catch (const NotAccelerated& change) {
    throw Error(std::string("an observer changed it within a level, so that ") + change.what());
  }
  ShowFields();
  LogAgain();
  return executor.Report();
}

} // namespace voxa::detail
