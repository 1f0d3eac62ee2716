#pragma once

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// Answers questions about the inputs, summed over the members of a batch. If it will be asked `often`, it
/// keeps them on the device. The arguments must outlive it.
Surveyor SurveyOn(Executor& executor, std::vector<Array>& inputs, bool often);

/// What it costs to ask about a sample so many times. It cannot be run, but an Executor can be made for the
/// whole of its grid.
Operation Measuring(const Sample& sample, int passes, const std::vector<Array>& inputs);

} // namespace voxa::detail
