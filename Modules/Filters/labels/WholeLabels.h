#pragma once

#include "voxa/detail/Workspace.h"

namespace voxa::detail {

/// The same labels in an integer type, since files often hold them as real numbers. Throws ArgumentError,
/// which blames `name`, unless each is a whole number of 32 bits.
Array AsWholeLabels(Workspace& workspace, const Array& labels, const std::string& name);

} // namespace voxa::detail
