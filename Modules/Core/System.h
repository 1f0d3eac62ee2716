#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

/// Everything that Voxa asks of the operating system beyond standard C++.
namespace voxa::detail {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

/// The most memory that this process could be given, swap included.
std::uint64_t HostMemoryBytes();

/// Of one core, or 0 if the system does not say.
std::size_t SecondLevelCacheBytes();

void AdviseHugePages(void* block, std::size_t bytes);

/// Whether this process came from `fork`, and so lacks the threads of its parent's drivers and pools.
bool IsForkedChild();

/// Has `before` called ahead of each `fork`, and `after` on both sides of it.
void OnFork(void (*before)(), void (*after)());

/// Makes IsExiting() true before the exit handlers and static destructors registered so far run.
void WatchForExit();
bool IsExiting();

std::int64_t ProcessId();

/// A function of this shared library, which stays loaded. With no library, of those that Voxa is linked to.
/// Null if either is missing.
void* FindFunction(const char* library, const char* name);

void CloseDescriptor(int descriptor);

/// Each is empty where it cannot be found.
std::filesystem::path ExecutablePath();
std::filesystem::path LibraryPath();
std::filesystem::path UserCacheDirectory();

/// Creates the directory if need be, and says whether it belongs to this user and is closed to all others.
bool MakePrivateDirectory(const std::filesystem::path& path);

/// One end of a connection between a process and its child, which carries whole messages.
class Channel {
public:
  enum class Outcome { Received, Closed, TimedOut };

  explicit Channel(int descriptor) : m_Descriptor(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// The child's end, in a program that ChildProcess started.
  static Channel ToParent();

  bool Send(const std::string& message) const;
  Outcome Receive(std::string& message, std::chrono::milliseconds timeout) const;

private:
  Outcome Read(char* data, std::size_t bytes, std::chrono::steady_clock::time_point deadline) const;

  int m_Descriptor;
};

/// A program that runs beside this one, silent and deaf to the terminal, until this object ends it.
class ChildProcess {
public:
  struct Ending {
    std::string description; ///< Such as "signal 11 (Segmentation fault)".
    bool byItself = true;    ///< False if something else killed it, such as a shortage of memory.
  };

  /// Throws Error if the program cannot be started.
  ChildProcess(const std::filesystem::path& program, const std::string& argument);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  const Channel& GetChannel() const { return *m_Channel; }

  /// Waits for a child that has closed its channel.
  Ending Wait();

private:
  std::optional<Channel> m_Channel;
  std::int64_t m_Id = 0;
};

} // namespace voxa::detail
