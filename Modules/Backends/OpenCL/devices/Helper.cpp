#include "Backends/OpenCL/devices/Helper.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "Backends/OpenCL/programs/DiskCache.h"
#include "Core/Environment.h"
#include "Core/System.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace fs = std::filesystem;
namespace {

/// Spares a process the whole wait for a hung driver at each of its runs. A request that has timed out once
/// is made again at the next chance. After each further timeout in a row, more chances are let pass.
class BackOff {
public:
  bool SkipsThisTime() { return m_Chances++ < m_ToSkip; }

  void NoteTimeout() {
    constexpr std::uint64_t kGrowth = 16;
    constexpr std::uint64_t kMostSkipped = 65536;
    m_ToSkip = m_Chances == 0 ? 0 : std::clamp(m_ToSkip * kGrowth, kGrowth, kMostSkipped);
    m_Chances = 0;
  }

private:
  std::uint64_t m_ToSkip = 0;
  std::uint64_t m_Chances = 0; ///< Since the last timeout.
};

struct Connection {
  std::mutex mutex;
  std::unique_ptr<ChildProcess> process;
  /// By request and by timeout, so that a longer timeout gets its chance at once.
  std::map<std::pair<Record, std::chrono::milliseconds>, BackOff> timedOut;
};

/// Never destroyed. The helper ends when it sees its channel close.
Connection& TheConnection() {
  static auto* const connection = new Connection;
  return *connection;
}

fs::path FindHelper() {
  if (const auto chosen = GetEnvironment("VOXA_HELPER")) {
    return *chosen;
  }
  const fs::path programs = ExecutablePath().parent_path();
  const fs::path libraries = LibraryPath().parent_path();
  const fs::path installed = VOXA_HELPER_INSTALLED;
  for (const fs::path& path :
       {libraries / installed.filename(), libraries / VOXA_HELPER_FROM_LIBRARY,
        programs / VOXA_HELPER_FROM_PROGRAMS, programs / installed.filename(), installed}) {
    std::error_code ignored;
    if (path.is_absolute() && fs::is_regular_file(path, ignored)) {
      return path;
    }
  }
  throw Error("voxa-helper was not found; set VOXA_HELPER to its path");
}

/// The helper greets before it touches a driver, so a failure here is not the driver's.
std::unique_ptr<ChildProcess> StartHelper() {
  const fs::path path = FindHelper();
  auto process = std::make_unique<ChildProcess>(path, "--serve");
  std::string greeting;
  process->GetChannel().Receive(greeting, std::chrono::seconds(20));
  if (greeting != kHelperGreeting) {
    throw Error(path.string() + " did not answer as " + kHelperGreeting);
  }
  return process;
}

Record Failure(const char* outcome, const std::string& message) {
  return {{"outcome", outcome}, {"message", message}};
}

Record TimedOut(std::chrono::milliseconds timeout) {
  return Failure(outcome::kTimedOut, "the driver gave no answer within " + std::to_string(timeout.count()) +
                                         " ms (VOXA_HELPER_TIMEOUT allows more)");
}

/// Ends the helper unless it answers.
Record Exchange(std::unique_ptr<ChildProcess>& process, const Record& request,
                std::chrono::milliseconds timeout) {
  std::string answer;
  const Channel& channel = process->GetChannel();
  const auto received =
      channel.Send(Serialize(request)) ? channel.Receive(answer, timeout) : Channel::Outcome::Closed;
  if (received == Channel::Outcome::Received) {
    return ParseRecord(answer).value_or(Failure(outcome::kRefused, "the helper's answer was garbled"));
  }
  const std::unique_ptr<ChildProcess> ended = std::move(process);
  if (received == Channel::Outcome::TimedOut) {
    return TimedOut(timeout);
  }
  const ChildProcess::Ending ending = ended->Wait();
  return ending.byItself ? Failure(outcome::kCrashed, "the driver crashed with " + ending.description)
                         : Failure(outcome::kRefused, "the helper was stopped by " + ending.description);
}

} // namespace

Record AskHelper(const Record& request) {
  const auto timeout = HelperTimeoutFromEnvironment();
  Connection& connection = TheConnection();
  const std::lock_guard lock(connection.mutex);
  const auto attempt = std::pair(request, timeout);
  if (const auto known = connection.timedOut.find(attempt);
      known != connection.timedOut.end() && known->second.SkipsThisTime()) {
    return TimedOut(timeout);
  }

  // The helper leaves when it has been idle for long. That must not count against this request.
  if (connection.process &&
      Exchange(connection.process, {{"do", "stay"}}, timeout)["outcome"] != outcome::kDone) {
    connection.process.reset();
  }
  if (!connection.process) {
    try {
      connection.process = StartHelper();
    } catch (const Error& error) {
      return Failure(outcome::kUnavailable, error.what());
    }
  }
  Record answer = Exchange(connection.process, request, timeout);
  if (answer["outcome"] == outcome::kTimedOut) {
    connection.timedOut[attempt].NoteTimeout();
  } else {
    connection.timedOut.erase(attempt);
  }
  return answer;
}

Record RecallOrAskHelper(const std::string& key, const Record& request) {
  const DiskCache cache;
  if (auto remembered = cache.Load(key)) {
    return *remembered;
  }
  Record answer = AskHelper(request);
  if (answer["outcome"] == outcome::kCrashed) {
    // One crash may be chance. PoCL 3.1 can crash while another process builds the same program in its cache.
    answer = AskHelper(request);
  }
  if (answer["outcome"] == outcome::kDone || IsLastingFault(answer["outcome"])) {
    cache.Store(key, answer);
  }
  return answer;
}

void StopHelper() {
  Connection& connection = TheConnection();
  const std::lock_guard lock(connection.mutex);
  connection.process.reset();
}

} // namespace voxa::detail::opencl
