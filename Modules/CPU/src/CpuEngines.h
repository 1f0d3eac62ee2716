#pragma once

#include "Processor.h"
#include "voxa/detail/Threads.h"

namespace voxa::detail::cpu {

void Run(const SeparableWindow& window, const Task& task, const Threads& threads);
void Run(const Stencil& stencil, const Task& task, const Threads& threads);

} // namespace voxa::detail::cpu
