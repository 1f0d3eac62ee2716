// An OpenCL driver that forwards to PoCL and injects faults. PoCL's objects all point at one table of
// functions, so patching that table puts this code in front of every call.
//
// FAULTS, in the environment, lists the faults that hold for a whole process; it reaches the helper too.
// DriverState acts on one process as it runs.

#include "FaultyDriver.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

namespace {

using voxa::testing::DriverState;

cl_icd_dispatch g_Real;
DriverState g_State;
std::mutex g_Mutex;
std::atomic<bool> g_RunsDouble{false}; ///< In the kernel that was last launched.
std::atomic<bool> g_RunsFilter{false}; ///< That kernel is not the self-test.

bool Has(const std::string& fault) {
  const char* faults = std::getenv("FAULTS");
  return faults != nullptr && (" " + std::string(faults) + " ").find(" " + fault + " ") != std::string::npos;
}

void Note(const char* event) {
  if (const char* path = std::getenv("FAULT_LOG")) {
    std::ofstream(path, std::ios::app) << event << ' ' << program_invocation_short_name << '\n';
  }
}

void CrashOrHangIfAsked(const std::string& stage) {
  const char* const log = std::getenv("FAULT_LOG");
  const bool isFirstTime = Has("crash-once-" + stage) && log != nullptr &&
                           std::filesystem::create_directory(std::string(log) + "-crashed");
  if (Has("crash-" + stage) || isFirstTime) {
    static_cast<void>(std::signal(SIGSEGV, SIG_DFL)); // LLVM and the sanitizers handle it otherwise.
    static_cast<void>(std::raise(SIGSEGV));
  }
  while (Has("hang-" + stage)) {
    pause();
  }
}

bool FailsNow() {
  const long call = ++g_State.calls;
  return g_State.isLost || call == g_State.failingCall;
}

/// Stands in for a function: fails if it is this call's turn, and else calls `Next`.
template <auto Member, auto Next = nullptr>
struct Fallible;

template <typename Result, typename... Arguments, Result (*cl_icd_dispatch::*Member)(Arguments...), auto Next>
struct Fallible<Member, Next> {
  static Result Call(Arguments... arguments) {
    if (!FailsNow()) {
      if constexpr (std::is_null_pointer_v<decltype(Next)>) {
        return (g_Real.*Member)(arguments...);
      } else {
        return Next(arguments...);
      }
    }
    if constexpr (std::is_same_v<Result, cl_int>) {
      return g_State.error;
    } else {
      *std::get<sizeof...(Arguments) - 1>(std::tie(arguments...)) = g_State.error;
      return nullptr;
    }
  }
  static void Install(cl_icd_dispatch& table) { table.*Member = Call; }
};

template <typename Value>
cl_int Answer(const Value& answer, void* value, size_t* written) {
  if (value != nullptr) {
    std::memcpy(value, &answer, sizeof answer);
  }
  if (written != nullptr) {
    *written = sizeof answer;
  }
  return CL_SUCCESS;
}

cl_int GetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* written) {
  if (Has("cuda") && name == CL_DEVICE_UUID_KHR) {
    return Answer(voxa::testing::kCudaUuid, value, written);
  }
  if (Has("cuda") && name == CL_DEVICE_EXTENSIONS) {
    return Answer("cl_khr_fp64 cl_khr_external_memory_opaque_fd", value, written);
  }
  const cl_int status = g_Real.clGetDeviceInfo(device, name, size, value, written);
  const auto replace = [&](const char* fault, cl_device_info which, auto with) {
    if (status == CL_SUCCESS && value != nullptr && name == which && Has(fault)) {
      std::memcpy(value, &with, sizeof with);
    }
  };
  replace("gpu", CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
  replace("small", CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t{64});
  replace("small", CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{16384});
  replace("small", CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{65536});
  replace("new-version", CL_DRIVER_VERSION, '9');
  if (status == CL_SUCCESS && value != nullptr && name == CL_DEVICE_EXTENSIONS && Has("no-fp64")) {
    std::memset(value, ' ', size - 1);
  }
  return status;
}

cl_context CreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                         void (*notify)(const char*, const void*, size_t, void*), void* data,
                         cl_int* status) {
  if (Has("busy")) {
    *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  }
  return g_Real.clCreateContext(properties, count, devices, notify, data, status);
}

/// Faults of the stage "filter" spare the self-test.
cl_program CreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                   const size_t* lengths, cl_int* status) {
  Note("compile");
  CrashOrHangIfAsked("compiler");
  if (std::strstr(texts[0], "self_test") == nullptr) {
    CrashOrHangIfAsked("filter");
    if (Has("reject-filter")) {
      const char* nonsense = "#error this compiler dislikes the kernel\n";
      return g_Real.clCreateProgramWithSource(context, 1, &nonsense, nullptr, status);
    }
  }
  return g_Real.clCreateProgramWithSource(context, count, texts, lengths, status);
}

cl_int BuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
  return Has("no-fp64") && std::strstr(options, "double") != nullptr
             ? CL_BUILD_PROGRAM_FAILURE
             : g_Real.clBuildProgram(program, count, devices, options, notify, data);
}

/// The fault "lost-structs" spares a kernel's first struct and loses the later ones.
cl_int SetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
  const std::string zeros(bytes, '\0');
  const bool isLost = index > 0 && bytes > sizeof(cl_mem) && Has("lost-structs");
  return g_Real.clSetKernelArg(kernel, index, bytes, isLost ? zeros.data() : value);
}

cl_int EnqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
                     cl_event* event) {
  if (Has("abort-launch")) {
    std::thread([] {
      static_cast<void>(std::signal(SIGABRT, SIG_DFL));
      std::abort();
    }).join();
  }
  CrashOrHangIfAsked("launch");
  sleep(g_State.launchSeconds);
  cl_ulong localBytes = 0;
  g_Real.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof localBytes, &localBytes,
                                  nullptr);
  if (Has("small") && (local[0] > 64 || localBytes > 16384)) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  cl_program program = nullptr;
  g_Real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  cl_device_id device = nullptr;
  g_Real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  std::string options(4096, '\0');
  g_Real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, options.size(), options.data(),
                               nullptr);
  g_RunsDouble = options.find("WORK=double") != std::string::npos;
  std::string name(256, '\0');
  g_Real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  g_RunsFilter = name.rfind("self_test", 0) != 0;
  if (++g_State.launches == g_State.fatalLaunch) {
    g_State.isLost = true;
  }
  return g_Real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList,
                                       event);
}

/// By its own clock a "gpu" does anything in a microsecond, except what a "slow-" fault makes take minutes.
cl_int GetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t /*size*/, void* value,
                             size_t* /*written*/) {
  cl_command_type type = 0;
  g_Real.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  const bool isSlow = type == CL_COMMAND_NDRANGE_KERNEL
                          ? Has(g_RunsDouble ? "slow-fp64" : "slow-fp32")
                          : Has(type == CL_COMMAND_WRITE_BUFFER ? "slow-bus" : "slow-memory");
  *static_cast<cl_ulong*>(value) = name == CL_PROFILING_COMMAND_START ? 0 : isSlow ? 100'000'000'000 : 1000;
  return CL_SUCCESS;
}

/// "pthread" or "basic", which is how the names of PoCL's devices begin.
std::string KindOfDevice(cl_command_queue queue) {
  cl_device_id device = nullptr;
  g_Real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  std::string name(256, '\0');
  g_Real.clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
  return name.substr(0, name.find('-'));
}

cl_int ReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                  void* host, cl_uint waits, const cl_event* waitList, cl_event* event) {
  const bool flipsOneBit = Has("wrong-results") || Has("wrong-on-" + KindOfDevice(queue));
  const bool misplacesPixels = g_RunsFilter && Has("wrong-filter");
  const bool flipsLastBits = g_RunsFilter && Has("other-rounding");
  const cl_int status = g_Real.clEnqueueReadBuffer(
      queue, buffer, flipsOneBit || misplacesPixels || flipsLastBits ? CL_TRUE : blocks, offset, bytes, host,
      waits, waitList, event);
  auto* const data = static_cast<unsigned char*>(host);
  if (flipsOneBit) {
    data[bytes / 2] ^= 1U;
  }
  if (misplacesPixels) {
    std::rotate(data, data + bytes / 24 * 8, data + bytes);
  }
  for (size_t at = 0; flipsLastBits && at < bytes; at += sizeof(float)) {
    data[at] ^= 7U;
  }
  return status;
}

std::map<cl_mem, size_t>& Buffers() {
  static auto* const buffers = new std::map<cl_mem, size_t>;
  return *buffers;
}

cl_mem CreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  const std::lock_guard lock(g_Mutex);
  const size_t onDevice = (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? 0 : bytes;
  if ((Has("small") && onDevice > 65536) || g_State.deviceBytes + onDevice > g_State.freeBytes) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  cl_mem buffer = g_Real.clCreateBuffer(context, flags, bytes, host, status);
  Buffers()[buffer] = onDevice;
  ++g_State.buffers;
  g_State.deviceBytes += onDevice;
  g_State.peakBytes = std::max(g_State.peakBytes.load(), g_State.deviceBytes.load());
  return buffer;
}

/// Voxa never retains a buffer, so its first release is its last.
cl_int ReleaseBuffer(cl_mem buffer) {
  {
    const std::lock_guard lock(g_Mutex);
    g_State.deviceBytes -= Buffers()[buffer];
    --g_State.buffers;
    Buffers().erase(buffer);
  }
  return g_Real.clReleaseMemObject(buffer);
}

/// The memory of FakeCuda.cpp behind a buffer. Only a hand-over copies between the two.
struct Import {
  void* memory;
  size_t bytes;
};

std::map<cl_mem, Import>& Imports() {
  static auto* const imports = new std::map<cl_mem, Import>;
  return *imports;
}

cl_mem ImportBuffer(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags, size_t bytes,
                    void* host, cl_int* status) {
  CrashOrHangIfAsked("import");
  const auto descriptor = static_cast<int>(properties[1]);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, Has("wrong-import") ? MAP_PRIVATE : MAP_SHARED,
                      descriptor, 0);
  close(descriptor);
  cl_mem buffer = CreateBuffer(context, flags, bytes, host, status);
  const std::lock_guard lock(g_Mutex);
  Imports()[buffer] = {memory, bytes};
  return buffer;
}

template <auto Member>
cl_int HandOver(cl_command_queue queue, cl_uint /*count*/, const cl_mem* buffer, cl_uint waits,
                const cl_event* waitList, cl_event* event) {
  const std::lock_guard lock(g_Mutex);
  const Import& import = Imports().at(*buffer);
  return (g_Real.*Member)(queue, *buffer, CL_FALSE, 0, import.bytes, import.memory, waits, waitList, event);
}

void* FindExtensionFunction(cl_platform_id platform, const char* name) {
  if (std::strcmp(name, "clEnqueueAcquireExternalMemObjectsKHR") == 0) {
    return reinterpret_cast<void*>(HandOver<&cl_icd_dispatch::clEnqueueWriteBuffer>);
  }
  if (std::strcmp(name, "clEnqueueReleaseExternalMemObjectsKHR") == 0) {
    return reinterpret_cast<void*>(HandOver<&cl_icd_dispatch::clEnqueueReadBuffer>);
  }
  return g_Real.clGetExtensionFunctionAddressForPlatform(platform, name);
}

void Patch(cl_icd_dispatch& table) {
  g_Real = table;
  const auto pageBytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t inPage = reinterpret_cast<std::uintptr_t>(&table) % pageBytes;
  mprotect(reinterpret_cast<char*>(&table) - inPage, inPage + sizeof table, PROT_READ | PROT_WRITE);

  using Table = cl_icd_dispatch;
  table.clReleaseMemObject = ReleaseBuffer;
  table.clCreateBufferWithProperties = ImportBuffer;
  table.clGetExtensionFunctionAddressForPlatform = FindExtensionFunction;
  table.clGetEventProfilingInfo = GetEventProfilingInfo;
  Fallible<&Table::clGetDeviceInfo, GetDeviceInfo>::Install(table);
  Fallible<&Table::clCreateContext, CreateContext>::Install(table);
  Fallible<&Table::clCreateProgramWithSource, CreateProgramWithSource>::Install(table);
  Fallible<&Table::clBuildProgram, BuildProgram>::Install(table);
  Fallible<&Table::clSetKernelArg, SetKernelArg>::Install(table);
  Fallible<&Table::clEnqueueNDRangeKernel, EnqueueKernel>::Install(table);
  Fallible<&Table::clEnqueueReadBuffer, ReadBuffer>::Install(table);
  Fallible<&Table::clCreateBuffer, CreateBuffer>::Install(table);
  Fallible<&Table::clGetDeviceIDs>::Install(table);
  Fallible<&Table::clCreateCommandQueue>::Install(table);
  Fallible<&Table::clCreateProgramWithBinary>::Install(table);
  Fallible<&Table::clCreateKernel>::Install(table);
  Fallible<&Table::clEnqueueWriteBuffer>::Install(table);
  Fallible<&Table::clEnqueueCopyBuffer>::Install(table);
  Fallible<&Table::clEnqueueMapBuffer>::Install(table);
  Fallible<&Table::clEnqueueMarkerWithWaitList>::Install(table);
  Fallible<&Table::clWaitForEvents>::Install(table);
  Fallible<&Table::clFlush>::Install(table);
  Fallible<&Table::clFinish>::Install(table);
}

using FindFunction = void* (*)(const char*);

/// Loads and patches PoCL, and returns the function through which a loader finds the rest.
FindFunction LoadPocl() {
  Note("load");
  CrashOrHangIfAsked("load");
  void* pocl = dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
  const auto find = reinterpret_cast<FindFunction>(dlsym(pocl, "clGetExtensionFunctionAddress"));
  cl_platform_id platform = nullptr;
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
  Patch(**reinterpret_cast<cl_icd_dispatch**>(platform));
  return find;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  static const FindFunction find = LoadPocl();
  return find(name);
}

extern "C" DriverState* FaultyDriverState() {
  return &g_State;
}
