// Included by each file that Highway compiles once for each instruction set, and so once for each of those.

#if defined(VOXA_CPU_VECTORS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXA_CPU_VECTORS_H
#undef VOXA_CPU_VECTORS_H
#else
#define VOXA_CPU_VECTORS_H
#endif

#include <hwy/highway.h>

#include "NonlinearRows.h"
#include "Rows.h"

namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Work>
using Tag = hn::CappedTag<Work, kVectorBytes / sizeof(Work)>;

const NonlinearFunctions& GetNonlinearFunctions();
const FlowFunctions& GetFlowFunctions();
SampleFunctions GetSampleFunctions();
EnvelopeFunctions GetEnvelopeFunctions();
void FoldRows(PixelType type, bool isGreatest, const std::byte* const* rows, std::size_t taps,
              std::size_t count, std::byte* out);

} // namespace voxa::detail::cpu::HWY_NAMESPACE

#endif
