// Stands in for CUDA's driver, with one device whose memory is the host's. An allocation is a file in memory,
// which the faulty OpenCL driver imports under the fault "cuda". A call that breaks CUDA's rules fails.

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "FaultyDriver.h"

namespace {

constexpr int kInvalidContext = 201;
constexpr int kOutOfMemory = 2;

thread_local int t_Contexts = 0;
std::atomic<int> g_Allocations{0};
std::atomic<int> g_MostAllocations{1000};

int InContext() {
  return t_Contexts > 0 ? 0 : kInvalidContext;
}

template <typename Value>
int Give(Value* to, Value value) {
  *to = value;
  return 0;
}

int Copy(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return InContext();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
extern "C" {

int cuInit(unsigned /*flags*/) {
  return 0;
}
int cuDeviceGetCount(int* count) {
  return Give(count, 1);
}
int cuDeviceGet(int* device, int ordinal) {
  return Give(device, ordinal);
}
int cuDeviceGetUuid_v2(voxa::testing::Uuid* uuid, int /*device*/) {
  return Give(uuid, voxa::testing::kCudaUuid);
}
int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  return Give<void*>(context, &g_Allocations);
}
int cuCtxPushCurrent_v2(void* /*context*/) {
  return Give(&t_Contexts, t_Contexts + 1);
}
int cuCtxPopCurrent_v2(void** /*context*/) {
  return Give(&t_Contexts, t_Contexts - 1);
}
int cuCtxSynchronize() {
  return InContext();
}
int cuStreamSynchronize(void* /*stream*/) {
  return InContext();
}
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  return Copy(to, from, bytes);
}
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  return Copy(to, from, bytes);
}

int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t bytes, void* /*stream*/) {
  return Copy(to, from, bytes);
}

// PoCL's binaries are not PTX, so nothing should ask for these.
int cuModuleLoadData() {
  std::abort();
}
int cuModuleGetFunction() {
  std::abort();
}
int cuLaunchKernel() {
  std::abort();
}

int cuMemGetAllocationGranularity(std::size_t* bytes, const void* /*properties*/, int /*option*/) {
  return Give(bytes, std::size_t{2} << 20);
}

int cuMemCreate(std::int64_t* handle, std::int64_t bytes, const void* /*properties*/,
                std::uint64_t /*flags*/) {
  if (g_Allocations >= g_MostAllocations) {
    return kOutOfMemory;
  }
  ++g_Allocations;
  *handle = memfd_create("cuda", MFD_CLOEXEC);
  return ftruncate(static_cast<int>(*handle), bytes);
}

int cuMemAddressReserve(void** address, std::size_t bytes, std::size_t /*alignment*/, void* /*wish*/,
                        std::uint64_t /*flags*/) {
  return Give(address, mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

int cuMemMap(void* address, std::size_t bytes, std::int64_t offset, std::int64_t handle,
             std::uint64_t /*flags*/) {
  return mmap(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, static_cast<int>(handle), offset) == address
             ? 0
             : 1;
}

int cuMemSetAccess(void* address, std::size_t bytes, const void* /*access*/, std::size_t /*count*/) {
  return mprotect(address, bytes, PROT_READ | PROT_WRITE);
}

int cuMemExportToShareableHandle(int* descriptor, std::int64_t handle, int /*type*/,
                                 std::uint64_t /*flags*/) {
  return Give(descriptor, dup(static_cast<int>(handle)));
}

int cuMemUnmap(void* address, std::size_t bytes) {
  return mprotect(address, bytes, PROT_NONE);
}
int cuMemAddressFree(void* address, std::size_t bytes) {
  return munmap(address, bytes);
}

int cuMemRelease(std::int64_t handle) {
  --g_Allocations;
  if (close(static_cast<int>(handle)) != 0) {
    std::abort(); // It was released twice.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)

int CountAllocations() {
  return g_Allocations;
}
void LimitAllocations(int most) {
  g_MostAllocations = most;
}
}
