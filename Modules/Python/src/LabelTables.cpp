// A table reaches Python as the bytes of its rows, each a fixed number of doubles.

#include "Frontend/LabelTables.h"

#include <nanobind/stl/pair.h>

#include "RunOptions.h"

namespace voxa::detail::python {
namespace {

using PlainTable = std::pair<nb::bytes, std::vector<RunReport>>;

std::vector<double> NumbersOf(const LabelRow& row) {
  const auto& [label, count, box, centre, values] = row.record;
  std::vector<double> numbers = {label, static_cast<double>(count), row.volume};
  for (const Triple& triple :
       {row.centroid, ToTriple(box.start), ToTriple({box.End(0), box.End(1), box.End(2)})}) {
    numbers.insert(numbers.end(), triple.begin(), triple.end());
  }
  numbers.insert(numbers.end(),
                 {values.count, values.Mean(), values.Variance(0), values.least, values.greatest});
  return numbers;
}

std::vector<double> NumbersOf(const ComparisonRow& row) {
  return {row.label, row.dice, row.distances.greatest, row.distances.percentile95, row.distances.mean};
}

template <typename Make>
PlainTable Plain(const Make& make) {
  std::vector<double> numbers;
  std::vector<RunReport> runs;
  {
    const nb::gil_scoped_release withoutGil;
    const auto table = make();
    for (const auto& row : table.rows) {
      const std::vector<double> own = NumbersOf(row);
      numbers.insert(numbers.end(), own.begin(), own.end());
    }
    runs = table.runs;
  }
  return {nb::bytes(numbers.data(), numbers.size() * sizeof(double)), runs};
}

} // namespace

void BindLabelTables(nb::module_& module) {
  module.def(
      "tabulate_labels",
      [](const PairedImage& labels, const PairedImage* values, const Request& request,
         const nb::callable& check) {
        return Plain([&] { return TabulateLabels(labels, values, OptionsFor(request, check)); });
      },
      nb::arg("labels"), nb::arg("values").none(), nb::arg("request"), nb::arg("check"));
  module.def("compare_labels", [](const PairedImage& first, const PairedImage& second, const Request& request,
                                  const nb::callable& check) {
    return Plain([&] { return CompareLabels(first, second, OptionsFor(request, check)); });
  });
}

} // namespace voxa::detail::python
