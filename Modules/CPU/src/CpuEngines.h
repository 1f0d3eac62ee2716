#pragma once

#include "Processor.h"
#include "RoundShape.h"
#include "voxa/detail/Threads.h"

namespace voxa::detail::cpu {

void Run(const SeparableWindow& window, const Task& task, const Threads& threads);
void Run(const Stencil& stencil, const Task& task, const Threads& threads);
void Run(const Recursion& recursion, const Task& task, const Threads& threads);
void Run(const Combination& combination, const Task& task, const Threads& threads);
void Run(const Rank& rank, const Task& task, const Threads& threads);
void Run(const RangeWeighted& window, const Task& task, const Threads& threads);
void Run(const Ring& ring, const Task& task, const Threads& threads);
void Run(const Flow& flow, const Task& task, const Threads& threads);
void Run(const RowSum& sum, const Task& task, const Threads& threads);
void Run(const Extremum& extremum, const Task& task, const Threads& threads);
void Run(const Extremum& extremum, const RoundShape& shape, const Task& task, const Threads& threads);
void Run(const LineExtremum& line, const Task& task, const Threads& threads);
void Run(const Relabel& labels, const Task& task, const Threads& threads);
void Run(const BorderDistance& distance, const Task& task, const Threads& threads);
void Run(const Envelope& envelope, const Task& task, const Threads& threads);
void Run(const Gather& gather, const Task& task, const Threads& threads);
void Run(const SplinePrefilter& filter, const Task& task, const Threads& threads);
void Run(const FieldBlur& blur, const Task& task, const Threads& threads);
void Run(const DemonsForce& demons, const Task& task, const Threads& threads);
Tally Run(const Pointwise& function, const Task& task, const Threads& threads);

} // namespace voxa::detail::cpu
