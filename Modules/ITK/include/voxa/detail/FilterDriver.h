#pragma once

#include <itkProcessObject.h>

#include <functional>
#include <optional>

#include "voxa/detail/DrivenObject.h"
#include "voxa/detail/Executor.h"
#include "voxa/detail/ImagePort.h"

namespace voxa::detail {

/// The part of every Voxa filter that does not depend on its types. It keeps ITK's pipeline contract and the
/// coherence rule, and leaves the work to the executor.
class FilterDriver : public ObjectDriver {
protected:
  struct Ports {
    ImagePort input;
    ImagePort output; ///< It has no image if the filter is a sink, which only measures.
  };

  struct Looping {
    bool isResuming = false; ///< It goes on from the pixels that its output holds.
    bool willResume = false;
  };

  explicit FilterDriver(itk::ProcessObject& filter) : ObjectDriver(filter), m_Filter(filter) {}
  ~FilterDriver() override = default;

  /// Each stands in for the pipeline function of that name, and is given the stock one to call.
  void DrivePropagation(const std::function<void()>& stock);
  void DriveUpdate(const std::function<void()>& stock);
  void DriveGeneration();
  void DriveUpdateOnDevice();

  /// The counts of the last run, unless stock ITK made it. One that it does not have is 0.
  std::uint64_t GetCount(std::size_t index) const { return index < m_Counts.size() ? m_Counts[index] : 0; }

  /// The input's, and then the second ones.
  std::vector<ImagePort> GetInputPorts() const;

private:
  /// A result that a filter before left on the device, for the length of this filter's update.
  struct Handoff {
    itk::DataObject* image = nullptr;
    std::shared_ptr<Memory> device;
    bool hostIsStale = false;
  };

  /// Nothing where the image types are not accelerated.
  virtual std::optional<Ports> GetPorts() const = 0;
  /// Throws NotAccelerated where only stock ITK can do the job.
  virtual Operation GetOperation() = 0;
  virtual void BeginGeneration() {}
  virtual void EndGeneration() {}
  virtual void GenerateWithStock() = 0;
  virtual bool HasStock() const { return true; }
  /// Whether an index means the same in the input and the output.
  virtual bool KeepsGrid() const { return true; }
  /// The operation's first second images, in its order, which may then be handed over on the device.
  virtual std::vector<ImagePort> GetSecondPorts() const { return {}; }

  /// For a filter whose operation has a loop.
  virtual Looping GetLooping() { return {}; }
  virtual void Restart() {}
  virtual void Iterate(LoopState& /*state*/) {}

  bool IsPlain() const;
  bool CanTakeOnDevice(const itk::DataObject* image) const;
  static bool IsUpdatedQuietly(const itk::DataObject* input, const itk::DataObject* image);
  FilterDriver* FindProducer(const itk::DataObject* input) const;
  Delivery ChooseDelivery(const ImagePort& output) const;
  RunOptions MakeOptions(const ImagePort& output, const BackendRequest& request);
  Estimate LookAhead();
  void WithInputs(std::vector<Array> inputs, const std::function<void(std::vector<Array>&)>& use);
  void Deliver(const ImagePort& port, const Array& output);
  void EndHandoffs();

  RunReport Generate();
  RunReport RunStock(RunReport report);
  RunReport RunOperation(const Operation& operation, const BackendRequest& request);
  RunReport RunMeasurement(const Operation& operation, const BackendRequest& request);
  RunReport RunLoop(const Operation& operation, const BackendRequest& request);
  /// The last result's device memory, which the next may reuse once it has its own host buffer.
  Array PeekOutput() const;
  static Array Rehoused(Array old, const ImagePort& output);
  ImagePort AllocateOutput(const ImagePort& input);
  void ReportProgress(double fraction);

  itk::ProcessObject& m_Filter;
  std::vector<std::uint64_t> m_Counts;
  bool m_IsUpdating = false;
  bool m_OutputSurvives = false; ///< The run has thrown, but left the output whole.
  bool m_KeepsOnDevice = false;
  FilterDriver* m_Consumer = nullptr; ///< The Voxa filter that is pulling the output, with no one in between.
  std::vector<Handoff> m_Handoffs;
};

} // namespace voxa::detail
