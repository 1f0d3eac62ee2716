#pragma once

#include <nanobind/nanobind.h>

/// The private extension `voxa._core`. The package's Python code gives it checked values, x first.
namespace voxa::detail::python {

namespace nb = nanobind;

void BindSteps(nb::module_& module);
void BindArrays(nb::module_& module);
void BindArguments(nb::module_& module);
void BindTensors(nb::module_& module);
void BindChains(nb::module_& module);
void BindStatistics(nb::module_& module);
void BindLabelTables(nb::module_& module);
void BindHeaders(nb::module_& module);
void BindFiles(nb::module_& module);

} // namespace voxa::detail::python
