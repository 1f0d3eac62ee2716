#pragma once

#include "Frontend/Series.h"
#include "voxa/detail/Executor.h"

/// Regroups the volumes of a series, on the device where they are there.
namespace voxa::detail {

/// The same values, with a scalar volume for each component. Only the options' back end and threads count.
Series AsScalars(Series series, const RunOptions& options, std::vector<RunReport>& runs,
                 std::uint64_t& downloaded);

std::int64_t CountVolumes(const Series& series);

/// The volumes of these numbers as one batch. A series of one volume gives that, which stands for them all.
Array Pick(Series& series, const std::vector<std::int64_t>& numbers, const Threads& threads,
           std::uint64_t& downloaded);

/// The same for `count` in a row.
Array Pick(Series& series, std::int64_t first, std::int64_t count, const Threads& threads,
           std::uint64_t& downloaded);

} // namespace voxa::detail
