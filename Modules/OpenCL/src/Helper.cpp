#include "Helper.h"

#include <memory>
#include <mutex>

#include "DiskCache.h"
#include "Environment.h"
#include "System.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::opencl {
namespace fs = std::filesystem;
namespace {

struct Connection {
  std::mutex mutex;
  std::unique_ptr<ChildProcess> process;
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
    return Failure(outcome::kFaulty, "the driver hung for " + std::to_string(timeout.count()) + " ms");
  }
  const ChildProcess::Ending ending = ended->Wait();
  return ending.byItself ? Failure(outcome::kFaulty, "the driver crashed with " + ending.description)
                         : Failure(outcome::kRefused, "the helper was stopped by " + ending.description);
}

} // namespace

Record AskHelper(const Record& request) {
  const auto timeout = HelperTimeoutFromEnvironment();
  Connection& connection = TheConnection();
  const std::lock_guard lock(connection.mutex);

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
  return Exchange(connection.process, request, timeout);
}

Record RecallOrAskHelper(const std::string& key, const Record& request) {
  const DiskCache cache;
  if (auto remembered = cache.Load(key)) {
    return *remembered;
  }
  Record answer = AskHelper(request);
  if (answer["outcome"] == outcome::kDone || answer["outcome"] == outcome::kFaulty) {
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
