#pragma once

#include <functional>
#include <string>
#include <vector>

#include "Filters/Steps.h"
#include "Frontend/Series.h"
#include "voxa/detail/Executor.h"

/// Steps that run one after another on each volume of an image, which stays on the device between them.
namespace voxa::detail {

struct Call {
  const Step* step = nullptr;
  Arguments arguments; ///< Those that are left out take their defaults.
};

class Chain {
public:
  struct Options {
    BackendRequest request;
    Threads threads;
    /// Called with the step at work and the fraction of the chain that is done. It throws to abort.
    std::function<void(const std::string& step, double fraction)> progress;
  };

  struct Stage {
    const Step* step;
    Arguments arguments; ///< With the defaults.
    Operation operation;
    // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
    std::vector<Series> paired{}; ///< For each of its second images, if they are paired ones.
    bool countsMisfits = false;
  };

  struct Result {
    std::vector<RunReport> runs;
    Series output;             ///< Only of RunOnDevice.
    std::uint64_t misfits = 0; ///< The pixels that a cast clamped, or wrapped as ITK does.
  };

  /// Does none of the work, but throws what the arguments deserve. Only the last call may give components,
  /// and one that joins volumes stands alone.
  /// Unless `isItkExact`, smoothed integers stay real from step to step, and are rounded once at the end.
  Chain(const std::vector<Call>& calls, const Grid& grid, PixelType type, Contents contents, bool isItkExact);

  PixelFormat OutputFormat() const;
  const Grid& OutputGrid() const { return m_Output; }
  const std::vector<Stage>& Stages() const { return m_Stages; }

  /// Whether the output has the input's type because each step keeps it.
  bool KeepsType() const { return m_KeepsType; }

  /// Whether the output measures what the input does, as after smoothing or a cast.
  bool KeepsQuantity() const { return m_KeepsQuantity; }

  /// Whether the output says where something is, as after a threshold.
  bool GivesMask() const { return m_IsMask; }

  /// If it joins volumes: whether those of the components, or else those of a series.
  std::optional<bool> JoinsComponents() const { return m_JoinsComponents; }

  /// Whether a step surveys its whole input before it computes.
  bool Measures() const;

  /// Whether a step decides between its graphs as it runs.
  bool HasProcedure() const;

  /// Whether the output is labels.
  bool GivesLabels() const { return m_Contents.isLabels; }

  /// What the last step that registers found in the last run; null if there is no such step.
  const std::shared_ptr<const Alignment>& GetAlignment() const { return m_Alignment; }

  /// What the user should know of a result that can be made all the same.
  const std::vector<std::string>& Warnings() const { return m_Warnings; }

  /// How far along each axis an output pixel depends on the input, if that has a bound. For steps that keep
  /// the grid.
  std::array<std::optional<std::int64_t>, 3> Halo() const;

  /// The part of the input that a box of the result reads; nothing if that may be any part. For one step that
  /// changes the grid.
  std::optional<Box> PartRead(const Box& box) const;

  /// Whether the image with its axes in another order would give the same bits.
  bool IgnoresAxisOrder() const;

  /// The time for one volume, from the host to the host.
  Estimate EstimateRun(const Options& options) const;

  /// Takes the input, so that it is freed as soon as the first step is done with it. Any components that it
  /// has are filtered as channels, which run fastest. But a step that takes a field must be given them as
  /// components.
  ///
  /// `output` may be the part of the result that begins at `start`, unless the last step is iterative.
  Result Run(Series input, const StridedArray& output, const Options& options,
             const Extent& start = {}) const;

  /// The same, but the result stays on the device alone, where it was computed there and fits.
  Result RunOnDevice(Series input, const Options& options) const;

private:
  void Add(const Step& step, Arguments arguments);
  void AddStage(const Step& step, const Arguments& arguments, StepContext& context);
  void WidenFor(const Step& step, const Arguments& arguments);
  void CastFirst(const Step& step, PixelType type);
  Stage& ExtensibleStage();
  void RoundIfOwed();
  void CastTo(PixelType type);
  Result RunEach(Series input, const Box& box, std::byte* buffer, const Options& options) const;
  Series Regrouped(Series input, const Threads& threads, std::uint64_t& downloaded) const;
  Array RunStages(Array input, std::vector<std::vector<Array>> paired, const Volume& output,
                  const Options& options, Result& result) const;
  PixelTraits Stored() const;
  bool TakesField() const { return m_Stages.front().step->takesField; }
  bool Regrids() const { return m_Stages.front().operation.grid.has_value(); }

  Box m_InputBounds;
  std::vector<Stage> m_Stages;
  std::vector<std::string> m_Warnings;
  std::shared_ptr<const Alignment> m_Alignment;
  // These describe the result of the stages so far.
  ImageFacts m_Output;
  Contents m_Contents;
  PixelType m_Promised; ///< What the pixels are to be in the end.
  bool m_OwesRounding = false;
  bool m_KeepsType = true;
  bool m_KeepsQuantity = true;
  bool m_IsMask = false;
  std::optional<bool> m_JoinsComponents;
};

/// For Contents::wideType.
std::optional<PixelTraits> WideTraits(SampleType type);

/// Such as "clamped 3 values that did not fit".
std::string DescribeMisfits(std::uint64_t count, bool isItkExact);

} // namespace voxa::detail
