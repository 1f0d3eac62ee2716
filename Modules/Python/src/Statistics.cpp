// Statistics and surveys. Questions and answers are plain tuples in Python, so that Dask can send them to its
// workers.

#include "Frontend/Statistics.h"

#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "RunOptions.h"

namespace voxa::detail::python {
namespace {

using PlainRanges = std::tuple<std::vector<std::uint64_t>, int, std::int64_t>;
/// It begins with the image, and whether there is a mask.
using PlainQuestion = std::tuple<std::size_t, bool, bool, std::optional<std::array<double, 2>>, bool,
                                 std::optional<std::vector<double>>, std::optional<PlainRanges>>;
using PlainAnswer = std::pair<std::array<double, 7>, std::vector<std::uint64_t>>;
using PlainSurveyor = std::function<PlainAnswer(const PlainQuestion&)>;

PlainQuestion ToPlain(const Question& question) {
  const Sample& sample = question.sample;
  const auto* const intervals = question.bins ? std::get_if<Intervals>(&*question.bins) : nullptr;
  const auto* const ranges = question.bins ? std::get_if<KeyRanges>(&*question.bins) : nullptr;
  return {sample.image,
          sample.mask.has_value(),
          sample.skipsInfinities,
          sample.clip,
          question.needsSums,
          intervals != nullptr ? std::optional(intervals->edges) : std::nullopt,
          ranges != nullptr ? std::optional(PlainRanges(ranges->starts, ranges->shift, ranges->length))
                            : std::nullopt};
}

Question ToQuestion(const PlainQuestion& plain, PixelType type) {
  const auto& [image, hasMask, skipsInfinities, clip, needsSums, edges, ranges] = plain;
  Question question{
      {type, image, {}, hasMask ? std::optional<std::size_t>(1) : std::nullopt, {}, skipsInfinities, clip},
      {},
      needsSums};
  if (edges) {
    question.bins = Intervals{*edges};
  } else if (ranges) {
    question.bins = KeyRanges{type, std::get<0>(*ranges), std::get<1>(*ranges), std::get<2>(*ranges)};
  }
  return question;
}

PlainAnswer ToPlain(const Answer& answer) {
  const auto& [count, nanCount, least, greatest, finiteSum, excess, squares] = answer.moments;
  return {{count, nanCount, least, greatest, finiteSum, excess, squares}, answer.counts};
}

Answer ToAnswer(const PlainAnswer& plain) {
  const auto& [count, nanCount, least, greatest, finiteSum, excess, squares] = plain.first;
  return {{count, nanCount, least, greatest, finiteSum, excess, squares}, plain.second};
}

Surveyor Through(const PlainSurveyor& surveyor) {
  return [&surveyor](const Question& question) { return ToAnswer(surveyor(ToPlain(question))); };
}

PlainAnswer Merged(const std::vector<PlainAnswer>& answers) {
  Answer total;
  for (const PlainAnswer& answer : answers) {
    total.Add(ToAnswer(answer));
  }
  return ToPlain(total);
}

PlainAnswer Ask(const PlainQuestion& question, const SharedSeries& image, const PairedImage* mask,
                const Request& request, const nb::callable& check) {
  const nb::gil_scoped_release withoutGil;
  return ToPlain(AskSeries(image.arrays, mask != nullptr ? mask->volumes : Series(),
                           ToQuestion(question, image.arrays[0].host.format.type),
                           OptionsFor(request, check)));
}

std::pair<Statistics, std::vector<RunReport>> Measure(const SharedSeries& image, const PairedImage* mask,
                                                      const std::vector<double>& percentiles,
                                                      const Request& request, const nb::callable& check) {
  const nb::gil_scoped_release withoutGil;
  return MeasureSeries(image.arrays, mask != nullptr ? mask->volumes : Series(), percentiles,
                       OptionsFor(request, check));
}

} // namespace

void BindStatistics(nb::module_& module) {
  nb::class_<Statistics>(module, "Statistics")
      .def_ro("count", &Statistics::count)
      .def_ro("nan_count", &Statistics::nanCount)
      .def_ro("min", &Statistics::least)
      .def_ro("max", &Statistics::greatest)
      .def_ro("mean", &Statistics::mean)
      .def_ro("std", &Statistics::deviation)
      .def_ro("sum", &Statistics::sum)
      .def_ro("percentiles", &Statistics::percentiles);
  module.def("measure", Measure, nb::arg("image"), nb::arg("mask").none(), nb::arg("percentiles"),
             nb::arg("request"), nb::arg("check"));
  module.def("ask", Ask, nb::arg("question"), nb::arg("image"), nb::arg("mask").none(), nb::arg("request"),
             nb::arg("check"));
  module.def("merged", Merged);
  module.def("measure_through", [](const PlainSurveyor& surveyor, PixelType type, bool hasMask,
                                   const std::vector<double>& percentiles) {
    return FindStatistics(Through(surveyor), type, hasMask, percentiles);
  });
  module.def("survey_through", [](const PlainSurveyor& surveyor, const Chain& chain) {
    return chain.Stages().front().operation.survey.value().measure(Through(surveyor));
  });
}

} // namespace voxa::detail::python
