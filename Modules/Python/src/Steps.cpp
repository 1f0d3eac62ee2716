// Shows Python the table of steps.

#include "Filters/Steps.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "Bindings.h"

namespace voxa::detail::python {

void BindSteps(nb::module_& module) {
  nb::enum_<PixelType>(module, "PixelType")
      .value("uint8", PixelType::UInt8)
      .value("int8", PixelType::Int8)
      .value("uint16", PixelType::UInt16)
      .value("int16", PixelType::Int16)
      .value("uint32", PixelType::UInt32)
      .value("int32", PixelType::Int32)
      .value("float32", PixelType::Float32)
      .value("float64", PixelType::Float64);
  nb::enum_<Parameter::Kind>(module, "Kind")
      .value("INTEGER", Parameter::Kind::Integer)
      .value("REAL", Parameter::Kind::Real)
      .value("FLAG", Parameter::Kind::Flag)
      .value("TYPE", Parameter::Kind::Type)
      .value("CHOICE", Parameter::Kind::Choice)
      .value("TEXT", Parameter::Kind::Text)
      .value("IMAGE", Parameter::Kind::Image)
      .value("GRID", Parameter::Kind::Grid)
      .value("TRANSFORM", Parameter::Kind::Transform)
      .value("PAIRED", Parameter::Kind::Paired)
      .value("OPERAND", Parameter::Kind::Operand)
      .value("NAMED", Parameter::Kind::Named);
  nb::enum_<Parameter::Count>(module, "Count")
      .value("ONE", Parameter::Count::One)
      .value("PER_AXIS", Parameter::Count::PerAxis)
      .value("LIST", Parameter::Count::List)
      .value("POINTS", Parameter::Count::Points);
  nb::enum_<Yields>(module, "Yields")
      .value("ROUNDED", Yields::Rounded)
      .value("EVOLVED", Yields::Evolved)
      .value("SAME", Yields::Same)
      .value("FLOAT", Yields::Float)
      .value("REAL", Yields::Real)
      .value("MASK", Yields::Mask)
      .value("CHOSEN", Yields::Chosen)
      .value("VARIES", Yields::Varies);
  nb::enum_<Components>(module, "Components")
      .value("ONE", Components::One)
      .value("GRADIENT", Components::Gradient)
      .value("SYMMETRIC_MATRIX", Components::SymmetricMatrix)
      .value("DISPLACEMENT", Components::Displacement)
      .value("LIST", Components::List);

  nb::class_<Parameter>(module, "Parameter")
      .def_ro("name", &Parameter::name)
      .def_ro("help", &Parameter::help)
      .def_ro("kind", &Parameter::kind)
      .def_ro("count", &Parameter::count)
      .def_ro("unit", &Parameter::unit)
      .def_ro("choices", &Parameter::choices)
      .def_ro("fallback", &Parameter::fallback)
      .def_ro("when_absent", &Parameter::whenAbsent)
      .def_ro("is_read_whole", &Parameter::isReadWhole)
      .def_prop_ro("gives_grid", &Parameter::GivesGrid)
      .def_prop_ro("is_length", &Parameter::IsLength)
      .def_prop_ro("is_field", &Parameter::IsField)
      .def_prop_ro("is_required", &Parameter::IsRequired);
  nb::class_<Step>(module, "Step")
      .def_ro("name", &Step::name)
      .def_ro("filter", &Step::filter)
      .def_ro("summary", &Step::summary)
      .def_ro("yields", &Step::yields)
      .def_ro("parameters", &Step::parameters)
      .def_ro("components", &Step::components)
      .def_ro("regrids", &Step::regrids)
      .def_ro("joins_volumes", &Step::joinsVolumes)
      .def_ro("takes_field", &Step::takesField)
      .def_ro("output", &Step::output)
      .def("blends_labels", BlendsLabels);
  module.def("steps", AllSteps, nb::rv_policy::reference);
}

} // namespace voxa::detail::python
