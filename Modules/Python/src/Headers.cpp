// Python's `Header` is an Image without samples.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "Frontend/Chain.h"
#include "HeaderBytes.h"
#include "Text.h"
#include "Units.h"
#include "filtering/Headers.h"
#include "filtering/Segments.h"
#include "nifti/Nifti.h"

namespace voxa::detail::python {
namespace {

using formats::Axis;
using formats::Image;
using TextPairs = std::vector<std::pair<nb::str, nb::str>>;
using Gradients = std::optional<std::vector<std::pair<double, Triple>>>;

template <typename Class>
void DefineText(nb::class_<Class>& type, const char* name, std::string Class::*member) {
  type.def_prop_rw(
      name, [member](const Class& self) { return ToText(self.*member); },
      [member](Class& self, const nb::str& text) { self.*member = ToString(text); });
}

template <typename Value>
void DefineGeometry(nb::class_<Image>& type, const char* name, Value Geometry::*member) {
  type.def_prop_rw(
      name, [member](const Image& self) { return self.geometry.*member; },
      [member](Image& self, const Value& value) { self.geometry.*member = value; });
}

TextPairs ToTextPairs(const formats::KeyValues& pairs) {
  TextPairs texts;
  for (const auto& [key, value] : pairs) {
    texts.emplace_back(ToText(key), ToText(value));
  }
  return texts;
}

void SetKeyValues(Image& image, const TextPairs& texts) {
  image.keyValues.clear();
  for (const auto& [key, value] : texts) {
    image.keyValues.emplace_back(ToString(key), ToString(value));
  }
}

Gradients GetDiffusion(const Image& image) {
  if (!image.diffusion) {
    return std::nullopt;
  }
  Gradients::value_type pairs;
  for (const auto& [value, direction] : *image.diffusion) {
    pairs.emplace_back(value, direction);
  }
  return pairs;
}

void SetDiffusion(Image& image, const Gradients& pairs) {
  image.diffusion.reset();
  if (pairs) {
    image.diffusion.emplace();
    for (const auto& [value, direction] : *pairs) {
      image.diffusion->push_back({value, direction});
    }
  }
}

} // namespace

void BindHeaders(nb::module_& module) {
  nb::enum_<SampleType> sampleType(module, "SampleType");
  for (int index = 0; index <= static_cast<int>(SampleType::Int64); ++index) {
    const auto type = static_cast<SampleType>(index);
    const char* const real = type == SampleType::Float32 ? "float32" : "float64";
    const bool isReal = type == SampleType::Float32 || type == SampleType::Float64;
    sampleType.value(isReal ? real : TypeName(type), type);
  }

  nb::class_<Axis> axis(module, "Axis");
  axis.def(nb::init<>())
      .def_rw("size", &Axis::size)
      .def_rw("is_spatial", &Axis::isSpatial)
      .def_rw("step", &Axis::step)
      .def_ro("in_header", &Axis::inHeader)
      .def_prop_ro("holds_components", &Axis::HoldsComponents);
  DefineText(axis, "kind", &Axis::kind);
  DefineText(axis, "unit", &Axis::unit);

  nb::class_<Image> header(module, "Header");
  header.def(nb::init<>())
      .def("__copy__", [](const Image& image) { return image; })
      .def("__getstate__", [](const Image& image) { return ToBytes(formats::SaveHeader(image)); })
      .def("__setstate__",
           [](Image& image, const nb::bytes& state) {
             new (&image) Image(formats::RestoreHeader(ToString(state)));
           })
      .def_rw("type", &Image::type)
      .def_prop_rw(
          "axes", [](const Image& image) { return image.axes; },
          [](Image& image, const std::vector<Axis>& axes) { image.axes = axes; })
      .def_prop_rw(
          "key_values", [](const Image& image) { return ToTextPairs(image.keyValues); }, SetKeyValues)
      .def_rw("is_labels", &Image::isLabels)
      .def_rw("palette", &Image::palette)
      .def_prop_rw("diffusion", GetDiffusion, SetDiffusion, nb::for_setter(nb::arg("value").none()))
      .def_rw("is_regridded", &Image::isRegridded)
      .def_prop_ro("dimension", &Image::Dimension)
      .def_prop_ro("volumes", &Image::SamplesPerPixel)
      .def_prop_ro("fields",
                   [](const Image& image) {
                     return ToTextPairs(image.fileHeader ? image.fileHeader->Fields() : formats::KeyValues());
                   })
      .def_prop_ro("has_palette", [](const Image& image) { return !image.palette.empty(); })
      .def_prop_ro("has_segments", formats::HasSegmentKeys)
      .def_prop_ro("needs_three_dimensions", &Image::NeedsThreeDimensions)
      .def_prop_ro("oriented_data",
                   [](const Image& image) { return formats::ContentsOf(image).orientedData; })
      .def("after", formats::HeaderAfter, nb::arg("chain"), nb::arg("grid_owner").none());
  DefineText(header, "unit", &Image::unit);
  DefineText(header, "sidecar", &Image::jsonSidecar);
  DefineGeometry(header, "spacing", &Geometry::spacing);
  DefineGeometry(header, "origin", &Geometry::origin);
  DefineGeometry(header, "direction", &Geometry::direction);

  module.def("decode_nifti", [](const nb::bytes& bytes) { return formats::DecodeNifti(ToString(bytes)); });
  module.def("encode_nifti", [](const Image& image) {
    const formats::NiftiLayout layout = formats::EncodeNifti(image);
    return std::pair(ToBytes(layout.header), layout.places);
  });
  module.def("unit_name", [](const nb::str& text) { return ToText(formats::UnitName(ToString(text))); });
  module.def("unit_factor", [](const nb::str& from, const nb::str& to) {
    return formats::UnitFactor(ToString(from), ToString(to));
  });
}

} // namespace voxa::detail::python
