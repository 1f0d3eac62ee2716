// A step's arguments: numbers, other images and transforms.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "Arrays.h"
#include "Filters/Pairing.h"
#include "Frontend/SecondImages.h"
#include "filtering/Lengths.h"

namespace voxa::detail::python {

void BindArguments(nb::module_& module) {
  nb::class_<Grid>(module, "Grid")
      .def("__init__",
           [](Grid* self, int dimension, const Extent& size, const Triple& spacing, const Triple& origin,
              const Matrix& direction) {
             new (self) Grid{{spacing, origin, direction}, dimension, {}, size};
           })
      .def_ro("dimension", &Grid::dimension)
      .def_ro("size", &Grid::size)
      .def_ro("spacing", &Grid::spacing)
      .def_ro("origin", &Grid::origin)
      .def_ro("direction", &Grid::direction);
  nb::class_<SecondImage>(module, "SecondImage")
      .def(
          "__init__",
          [](SecondImage* self, const Grid& grid, const SharedSeries* pixels) {
            new (self) SecondImage{grid, pixels != nullptr ? pixels->arrays.front() : Array{}};
          },
          nb::arg("grid"), nb::arg("pixels").none());
  nb::class_<PairedImage>(module, "PairedImage")
      .def("__init__",
           [](PairedImage* self, const Grid& grid, const SharedSeries& volumes,
              const std::vector<std::int64_t>& channels, double unitFactor) {
             new (self) PairedImage{InOtherUnit(grid, unitFactor), volumes.arrays, channels};
           })
      .def("require_fit",
           [](const PairedImage& self, const std::string& name, const Grid& grid, const Contents& contents) {
             RequireSameGrid(name, self.grid, grid);
             RequireSameVolumes(name, self, contents);
           });
  module.def("millimetres_in", formats::MillimetresIn);
  nb::class_<Mapping>(module, "Mapping")
      .def(nb::init<>())
      .def_rw("dimension", &Mapping::dimension)
      .def("add_affine",
           [](Mapping& self, const Matrix& matrix, const Triple& centre, const Triple& offset) {
             self.Add({matrix, centre, offset});
           })
      .def("add_field", [](Mapping& self, const SecondImage& field) { self.Add(Move::Kind::Field, field); })
      .def("add_spline",
           [](Mapping& self, const SecondImage& field) { self.Add(Move::Kind::Spline, field); });
  nb::class_<Arguments>(module, "Arguments")
      .def(nb::init<>())
      .def("set", &Arguments::Set)
      .def("set_text", &Arguments::SetText)
      .def("set_findings", [](Arguments& self, const Findings& findings) { self.findings = findings; })
      .def("attach_paired",
           nb::overload_cast<const Parameter&, PairedImage, const std::string&>(&Arguments::Attach))
      .def("attach_image", AttachSecondImage)
      .def("attach_transform", nb::overload_cast<const Parameter&, const Mapping&>(&Arguments::Attach));
}

} // namespace voxa::detail::python
