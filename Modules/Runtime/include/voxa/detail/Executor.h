#pragma once

#include <functional>
#include <memory>
#include <string>

#include "voxa/Backend.h"
#include "voxa/detail/Operation.h"
#include "voxa/detail/Threads.h"

namespace voxa::detail {

class DeviceProcessor;
class GraphRunner;
class Processor;
class StepLog;
struct DeviceError;

/// The back end that a run was asked to use.
struct BackendRequest {
  Backend backend = Backend::Auto;
  bool isStrict = false;
  const char* origin = ""; ///< What asked for it.
  /// The OpenCL devices that may be used, as VOXA_DEVICE names them. Empty for the variable's.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::string device{};
};

/// `chosen`, strictly, unless it is Auto. Then the preference of VOXA_BACKEND or SetDefaultBackend().
BackendRequest ResolveBackend(Backend chosen);

/// The seconds that some work should take in either place.
struct Estimate {
  double cpu = 0;
  double device = 0;
};

/// Where a result is wanted. It is kept on the device only if it was computed there and fits.
enum class Delivery { Host, HostAndDevice, Device };

struct RunOptions {
  BackendRequest request;
  Threads threads;
  Delivery delivery = Delivery::Host;

  /// The application wants this result, or that of the work that follows, left on the device.
  bool endsOnDevice = false;

  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  /// The work that will follow on the same pixels, if any is known.
  std::function<Estimate()> lookAhead{};

  /// Called with the fraction done, on the calling thread, some 30 times a second. It throws to abort.
  std::function<void(double)> progress{};
  // NOLINTEND(readability-redundant-member-init)
};

/// Runs graphs for the length of one filter's work. It alone chooses the back end, cuts slabs, moves pixels,
/// reports progress, and deals with a device that is full or fails.
///
/// Each input's box is its whole image.
class Executor {
public:
  /// Chooses the back end for computing `box` of the operation's output.
  Executor(const Operation& operation, const RunOptions& options, const std::vector<Array>& inputs,
           const Box& box);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  /// Computes `box` of the outputs, in as many slabs as it takes, and delivers them as the options say.
  /// Tables always reach the host.
  ///
  /// An output that is missing or has no buffer gets one if it needs one. A device copy that the first comes
  /// with is reused or dropped. Its buffer may be the first input's; if such a run fails after it has begun
  /// to write, that input is left stale and without a device copy.
  void Run(const Graph& graph, std::vector<Array>& inputs, std::vector<Array>& outputs, const Box& box);

  /// Computes outputs that describe the inputs, whole and on the host. They do not count as transfers.
  std::vector<Array> Measure(const Graph& graph, std::vector<Array>& inputs);

  /// Computes whole outputs, and leaves them on the device if it has the room.
  std::vector<Array> Hold(const Graph& graph, std::vector<Array>& inputs);

  /// Gives an input that several runs will read a copy on the device, if that is in use and has ample room.
  void Keep(Array& array);

  // The rest is for loops, whose images stay whole where they were computed. If the device fails, the CPU
  // repeats the steps since the last Fetch, and goes on from there.

  /// Makes an input ready to be read by many steps.
  void Place(Array& array);

  /// Offers the device memory of an earlier result to the steps.
  void Reuse(const Array& array);

  /// Computes the outputs, or `box` of them, and does not wait for the device.
  std::vector<Array> Step(const Graph& graph, std::vector<Array> inputs, const std::optional<Box>& box = {});

  /// The values of a small result.
  std::vector<double> Read(Array table);

  /// Waits for a result.
  void Await(Array& array);

  /// Gives a result its pixels on the host too.
  void Show(Array& array);

  /// The steps so far will not be repeated. If the device then fails, a result that it alone held is lost,
  /// and a step that reads it throws DeviceError.
  void Forget();

  /// Brings an image into `buffer`, and any table to the host. No other earlier result may be used
  /// afterwards.
  void Fetch(Array& image, const Volume& buffer, Array& table);

  RunReport Report() const;

private:
  void Run(const Graph& graph, std::vector<Array>& inputs, std::vector<Array>& outputs, const Box& box,
           Delivery delivery);
  template <typename Work>
  void Attempt(const Work& work);
  void Use(std::unique_ptr<DeviceProcessor> device);
  void FallBack(const DeviceError& error);

  bool IsHere(const Array& array) const;
  Volume Import(Array& array, const Box& box);
  std::vector<Array> Compute(const Graph& graph, std::vector<Array>& inputs, const std::optional<Box>& box);
  Array TableOnHost(Array table);

  const RunOptions& m_Options;
  Estimate m_Work;
  RunReport m_Report;
  std::unique_ptr<Processor> m_Processor;
  DeviceProcessor* m_Device = nullptr; ///< The same, unless that is the CPU.
  std::unique_ptr<GraphRunner> m_Runner;
  std::unique_ptr<StepLog> m_Log;
};

/// Runs an operation, loop and all. The arguments are those of Executor::Run.
RunReport Execute(const Operation& operation, const RunOptions& options, std::vector<Array>& inputs,
                  std::vector<Array>& outputs, const Box& box);

/// The operation and what follows it, with downloads but without uploads. The inputs need no pixels.
Estimate EstimateChain(const Operation& operation, const RunOptions& options,
                       const std::vector<Array>& inputs, const Box& box);

/// Gives the array a device copy, if there is a device with room for it.
void TryUpload(Array& array, const Threads& threads,
               const BackendRequest& request = ResolveBackend(Backend::Auto));

/// Puts members of arrays of one shape, each named by its array and its place there, into one batch. It
/// shares their memory where it can, and stays on the device if they are all there alone.
Array Stack(const std::vector<std::pair<Array*, std::int64_t>>& members, const Threads& threads,
            std::uint64_t& downloadedBytes);

/// Brings stale host pixels up to date, and returns the bytes that this moved.
std::uint64_t Refresh(Array& array, const Threads& threads);

/// Writes a line to the standard error stream if VOXA_LOG is set.
void LogRun(const std::string& name, const RunReport& report);

} // namespace voxa::detail
