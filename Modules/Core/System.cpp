#include "Core/System.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <system_error>
#include <thread>

#include "Core/Environment.h"
#include "voxa/detail/Error.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif
#ifdef __linux__
#include <sys/sysinfo.h>
#endif
#ifdef __APPLE__
extern char** environ;
#endif

namespace voxa::detail {
namespace fs = std::filesystem;
namespace {

std::atomic<bool> g_IsExiting{false};

} // namespace

void WatchForExit() {
  static_cast<void>(std::atexit([] { g_IsExiting = true; }));
}

bool IsExiting() {
  return g_IsExiting;
}

#ifdef _WIN32

// There is no fork here, and no helper process yet: Voxa works in process and says so.

std::uint64_t HostMemoryBytes() {
  MEMORYSTATUSEX status{sizeof(MEMORYSTATUSEX)};
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPageFile : std::numeric_limits<std::ptrdiff_t>::max();
}
std::size_t SecondLevelCacheBytes() {
  return 0;
}
void AdviseHugePages(void*, std::size_t) {}
bool IsForkedChild() {
  return false;
}
void OnFork(void (*)(), void (*)()) {}
std::int64_t ProcessId() {
  return GetCurrentProcessId();
}
void* FindFunction(const char*, const char*) {
  return nullptr;
}
void CloseDescriptor(int) {}
fs::path ExecutablePath() {
  return {};
}
fs::path LibraryPath() {
  return {};
}
fs::path UserCacheDirectory() {
  return GetEnvironment("LOCALAPPDATA").value_or("");
}
bool MakePrivateDirectory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return !error;
}
Channel::~Channel() = default;
Channel Channel::ToParent() {
  return Channel(-1);
}
bool Channel::Send(const std::string&) const {
  return false;
}
Channel::Outcome Channel::Receive(std::string&, std::chrono::milliseconds) const {
  return Outcome::Closed;
}
ChildProcess::ChildProcess(const fs::path&, const std::string&) {
  throw Error("helper processes are not supported on Windows");
}
ChildProcess::~ChildProcess() = default;
ChildProcess::Ending ChildProcess::Wait() {
  return {};
}

#else

namespace {

constexpr int kChildDescriptor = 3; // Drivers write to the standard streams, so those cannot carry messages.

std::atomic<bool> g_IsForkedChild{false};

// Registered at load, because ITK's threads are lost in a fork even if Voxa has not run yet.
[[maybe_unused]] const int kForkWatch = pthread_atfork(nullptr, nullptr, [] { g_IsForkedChild = true; });

/// A connected pair that no other child inherits, and that leaves the standard streams' numbers free.
std::array<int, 2> MakeSocketPair() {
  std::array<int, 2> ends{};
#ifdef SOCK_CLOEXEC
  constexpr int kType = SOCK_STREAM | SOCK_CLOEXEC;
#else
  constexpr int kType = SOCK_STREAM;
#endif
  if (socketpair(AF_UNIX, kType, 0, ends.data()) != 0) {
    throw Error(std::generic_category().message(errno));
  }
  for (int& end : ends) {
    const int moved = fcntl(end, F_DUPFD_CLOEXEC, kChildDescriptor + 1);
    close(end);
    end = moved;
  }
  return ends;
}

} // namespace

std::uint64_t HostMemoryBytes() {
  std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
#ifdef __linux__
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t containerLimit = 0; std::ifstream(path) >> containerLimit) {
      bytes = std::min(bytes, containerLimit);
    }
  }
  if (struct sysinfo system{}; sysinfo(&system) == 0) {
    bytes += static_cast<std::uint64_t>(system.totalswap) * system.mem_unit;
  }
#endif
  return std::min<std::uint64_t>(bytes, std::numeric_limits<std::ptrdiff_t>::max());
}

std::size_t SecondLevelCacheBytes() {
#ifdef _SC_LEVEL2_CACHE_SIZE
  return std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L);
#else
  return 0;
#endif
}

void AdviseHugePages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePageBytes, kHugePageBytes, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

bool IsForkedChild() {
  return g_IsForkedChild;
}

void OnFork(void (*before)(), void (*after)()) {
  pthread_atfork(before, after, after);
}

std::int64_t ProcessId() {
  return getpid();
}

fs::path ExecutablePath() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error);
}

void* FindFunction(const char* library, const char* name) {
  if (library == nullptr) {
    return dlsym(RTLD_DEFAULT, name);
  }
  void* const loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return loaded != nullptr ? dlsym(loaded, name) : nullptr;
}

void CloseDescriptor(int descriptor) {
  close(descriptor);
}

fs::path LibraryPath() {
  Dl_info info{};
  std::error_code error;
  return dladdr(&g_IsExiting, &info) != 0 && info.dli_fname != nullptr ? fs::canonical(info.dli_fname, error)
                                                                       : fs::path();
}

fs::path UserCacheDirectory() {
  if (const auto directory = GetEnvironment("XDG_CACHE_HOME")) {
    return *directory;
  }
  const auto home = GetEnvironment("HOME");
  return home ? fs::path(*home) / ".cache" : fs::path();
}

bool MakePrivateDirectory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  mkdir(path.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

Channel::~Channel() {
  close(m_Descriptor);
}

Channel Channel::ToParent() {
  // A linker that the driver starts must not hold the channel open after this process has died.
  fcntl(kChildDescriptor, F_SETFD, FD_CLOEXEC);
  return Channel(kChildDescriptor);
}

bool Channel::Send(const std::string& message) const {
  const std::uint64_t length = message.size();
  const std::string framed = std::string(reinterpret_cast<const char*>(&length), sizeof length) + message;
  for (std::size_t done = 0; done < framed.size();) {
    const ssize_t sent = send(m_Descriptor, framed.data() + done, framed.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return false;
    }
    done += std::max<ssize_t>(sent, 0);
  }
  return true;
}

Channel::Outcome Channel::Receive(std::string& message, std::chrono::milliseconds timeout) const {
  constexpr std::uint64_t kLongestMessage = std::uint64_t{1} << 28;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::uint64_t length = 0;
  const Outcome outcome = Read(reinterpret_cast<char*>(&length), sizeof length, deadline);
  if (outcome != Outcome::Received || length > kLongestMessage) {
    return outcome == Outcome::TimedOut ? outcome : Outcome::Closed;
  }
  message.resize(length);
  return Read(message.data(), length, deadline);
}

Channel::Outcome Channel::Read(char* data, std::size_t bytes,
                               std::chrono::steady_clock::time_point deadline) const {
  for (std::size_t done = 0; done < bytes;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    pollfd watched{m_Descriptor, POLLIN, 0};
    const int ready = poll(&watched, 1, static_cast<int>(std::max<std::int64_t>(left.count(), 0)));
    if (ready == 0) {
      return Outcome::TimedOut;
    }
    const ssize_t received = ready < 0 ? -1 : recv(m_Descriptor, data + done, bytes - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR)) {
      return Outcome::Closed;
    }
    done += std::max<ssize_t>(received, 0);
  }
  return Outcome::Received;
}

ChildProcess::ChildProcess(const fs::path& program, const std::string& argument) {
  const std::array<int, 2> ends = MakeSocketPair();
  m_Channel.emplace(ends[0]);
  const Channel childEnd(ends[1]);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], kChildDescriptor);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
  posix_spawn_file_actions_addclosefrom_np(&files, kChildDescriptor + 1);
#endif

  // Its own process group keeps Ctrl-C from looking like a driver's crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::string path = program.string();
  std::string only = argument;
  const std::array<char*, 3> arguments = {path.data(), only.data(), nullptr};
  pid_t id = 0;
  const int error = posix_spawn(&id, path.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw Error(path + ": " + std::generic_category().message(error));
  }
  m_Id = id;
}

ChildProcess::~ChildProcess() {
  // Only a child that is still ours may be killed: the application may have reaped it, and freed its number.
  if (m_Id != 0 && waitpid(static_cast<pid_t>(m_Id), nullptr, WNOHANG) == 0) {
    kill(static_cast<pid_t>(m_Id), SIGKILL);
    Wait();
  }
}

ChildProcess::Ending ChildProcess::Wait() {
  // A process that is stuck inside a driver may outlast even SIGKILL, so the wait is bounded.
  int status = 0;
  pid_t ended = 0;
  for (int tries = 0; tries < 1000 && ended == 0; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(tries == 0 ? 0 : 2));
    ended = waitpid(static_cast<pid_t>(m_Id), &status, WNOHANG);
  }
  m_Id = ended == 0 ? m_Id : 0;
  if (ended <= 0) {
    return {"an unknown status"};
  }
  if (WIFSIGNALED(status)) {
    const int number = WTERMSIG(status);
    return {
        "signal " + std::to_string(number) + " (" + strsignal(number) + ")",
        number != SIGKILL && number != SIGTERM && number != SIGINT && number != SIGHUP && number != SIGXFSZ};
  }
  return {"exit status " + std::to_string(WEXITSTATUS(status))};
}

#endif

} // namespace voxa::detail
