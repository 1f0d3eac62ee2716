// Python's `Chain` is one step with its arguments, made for one pixel type and grid.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "Filters/registration/Registration.h"
#include "RunOptions.h"
#include "Units.h"

namespace voxa::detail::python {
namespace {

using Span = std::pair<Extent, Extent>; ///< A box's start and size.

std::optional<Span> PartRead(const Chain& chain, const Extent& start, const Extent& size) {
  const std::optional<Box> part = chain.PartRead({start, size});
  return part ? std::optional(Span(part->start, part->size)) : std::nullopt;
}

/// The linear map and its inverse, each as a matrix and an offset; any fields; and the metric.
auto PlainAlignment(const Chain& chain) {
  const Alignment& alignment = *chain.GetAlignment();
  const Affine inverse = alignment.Backward().moves.front().map;
  std::vector<SharedSeries> fields;
  fields.reserve(alignment.fields.size());
  for (const Array& field : alignment.fields) {
    fields.push_back({{field}});
  }
  return std::tuple(std::pair(alignment.linear.matrix, alignment.linear.offset),
                    std::pair(inverse.matrix, inverse.offset), fields, alignment.metric);
}

/// Gives the runs and the misfits, and with no output the result, which is then wanted on the device.
std::tuple<std::vector<RunReport>, std::uint64_t, SharedSeries> Run(
    const Chain& chain, const SharedSeries& input, const StridedArray* output, const Extent& start,
    const Request& request, const nb::callable& check) {
  const nb::gil_scoped_release withoutGil;
  const Chain::Options options = OptionsFor(request, check);
  Chain::Result result = output != nullptr ? chain.Run(input.arrays, *output, options, start)
                                           : chain.RunOnDevice(input.arrays, options);
  return std::tuple(std::move(result.runs), result.misfits, SharedSeries{std::move(result.output)});
}

} // namespace

void BindChains(nb::module_& module) {
  nb::class_<Contents>(module, "Contents")
      .def("__init__", [](Contents* self, bool isLabels, const std::string& orientedData, SampleType type,
                          bool countsFromLastAxis, const std::string& unit,
                          const std::vector<std::pair<std::int64_t, bool>>& channels) {
        new (self) Contents{isLabels, orientedData, WideTraits(type), countsFromLastAxis,
                            formats::UnitFactor(unit, "mm").value_or(1)};
        for (const auto& [size, holdsComponents] : channels) {
          self->channels.push_back({size, holdsComponents});
        }
      });
  module.def("describe_misfits", DescribeMisfits);
  nb::class_<Chain>(module, "Chain")
      .def("__init__",
           [](Chain* self, const Step& step, const Arguments& arguments, const Grid& grid, PixelType type,
              const Contents& contents, bool isItkExact) {
             new (self) Chain({{&step, arguments}}, grid, type, contents, isItkExact);
           })
      .def_prop_ro("type", [](const Chain& chain) { return chain.OutputFormat().type; })
      .def_prop_ro("components", [](const Chain& chain) { return chain.OutputFormat().components; })
      .def_prop_ro("grid", [](const Chain& chain) { return chain.OutputGrid(); })
      .def_prop_ro("keeps_type", &Chain::KeepsType)
      .def_prop_ro("gives_labels", &Chain::GivesLabels)
      .def_prop_ro("joins_components", &Chain::JoinsComponents)
      .def_prop_ro("measures", &Chain::Measures)
      .def_prop_ro("has_procedure", &Chain::HasProcedure)
      .def_prop_ro("warnings", &Chain::Warnings)
      .def_prop_ro("ignores_axis_order", &Chain::IgnoresAxisOrder)
      .def_prop_ro("halo", &Chain::Halo)
      .def("alignment", PlainAlignment)
      .def("part_read", PartRead)
      .def("run", Run, nb::arg("input"), nb::arg("output").none(), nb::arg("start"), nb::arg("request"),
           nb::arg("check"));
}

} // namespace voxa::detail::python
