#include "Frontend/Statistics.h"

#include <chrono>
#include <cmath>
#include <memory>

#include "Filters/statistics/Percentiles.h"
#include "Frontend/Volumes.h"
#include "Runtime/BatchTooLarge.h"
#include "voxa/detail/Measurement.h"

namespace voxa::detail {
namespace {

/// Answers questions about all the volumes of a series together, whichever image they name.
class SeriesSurveyor {
public:
  /// About so many questions will be asked.
  SeriesSurveyor(Series image, Series mask, int passes, const Chain::Options& options)
      : m_Options{options.request, options.threads}, m_IsAskedOften(passes > 1) {
    if (options.progress) {
      m_Options.progress = [progress = options.progress](double fraction) {
        progress("statistics", fraction);
      };
    }
    m_Options.endsOnDevice = image.front().hostIsStale;
    image = AsScalars(std::move(image), m_Options, m_Runs, m_Downloaded);
    mask = AsScalars(std::move(mask), m_Options, m_Runs, m_Downloaded);
    const Sample sample{
        image[0].host.format.type, 0, {}, mask.empty() ? std::nullopt : std::optional<std::size_t>(1)};
    const auto add = [&](std::int64_t first, std::int64_t count) {
      std::vector<Array> inputs = {Pick(image, first, count, m_Options.threads, m_Downloaded)};
      if (sample.mask) {
        inputs.push_back(Pick(mask, first, count, m_Options.threads, m_Downloaded));
      }
      m_Parts.push_back(std::make_unique<Part>(inputs, Measuring(sample, passes, inputs), m_Options));
    };
    std::int64_t first = 0;
    for (const Array& array : image) {
      try {
        add(first, array.host.batch);
      } catch (const BatchTooLarge&) {
        for (std::int64_t member = 0; member < array.host.batch; ++member) {
          add(first + member, 1);
        }
      }
      first += array.host.batch;
    }
  }

  Answer Ask(Question question) {
    question.sample.image = 0;
    Answer answer;
    for (const std::unique_ptr<Part>& part : m_Parts) {
      const auto start = std::chrono::steady_clock::now();
      answer.Add(SurveyOn(part->executor, part->inputs, m_IsAskedOften)(question));
      part->seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    return answer;
  }

  std::vector<RunReport> Runs() const {
    std::vector<RunReport> runs = m_Runs;
    for (const std::unique_ptr<Part>& part : m_Parts) {
      runs.emplace_back(part->executor.Report()).seconds = part->seconds;
    }
    runs.front().downloadedBytes += m_Downloaded;
    return runs;
  }

private:
  /// A batch and its mask, with the back end that was chosen for them.
  struct Part {
    Part(std::vector<Array> arrays, const Operation& operation, const RunOptions& options)
        : inputs(std::move(arrays)), executor(operation, options, inputs, operation.grid.value().Bounds()) {}

    std::vector<Array> inputs;
    Executor executor;
    double seconds = 0;
  };

  RunOptions m_Options;
  bool m_IsAskedOften;
  std::vector<RunReport> m_Runs;
  std::uint64_t m_Downloaded = 0;
  std::vector<std::unique_ptr<Part>> m_Parts;
};

} // namespace

void RequirePercentiles(const std::vector<double>& percentiles) {
  if (percentiles.size() > kMostPercentiles) {
    throw ArgumentError("percentiles has " + std::to_string(percentiles.size()) +
                        " values, but the limit is " + std::to_string(kMostPercentiles));
  }
  for (const double percentile : percentiles) {
    if (!(percentile >= 0 && percentile <= 100)) {
      throw ArgumentError("percentiles must be from 0 to 100, not " + FormatNumber(percentile));
    }
  }
}

Statistics FindStatistics(const Surveyor& surveyor, PixelType type, bool hasMask,
                          const std::vector<double>& percentiles) {
  RequirePercentiles(percentiles);
  const Sample sample{type, 0, {}, hasMask ? std::optional<std::size_t>(1) : std::nullopt};
  const Moments moments = surveyor({sample}).moments;
  const bool isEmpty = moments.count == 0;
  return {static_cast<std::uint64_t>(moments.count),
          static_cast<std::uint64_t>(moments.nanCount),
          isEmpty ? NAN : moments.least,
          isEmpty ? NAN : moments.greatest,
          isEmpty ? NAN : moments.Mean(),
          std::sqrt(moments.Variance(0)),
          moments.Sum(),
          FindPercentiles(surveyor, sample, moments, percentiles)};
}

std::pair<Statistics, std::vector<RunReport>> MeasureSeries(const Series& image, const Series& mask,
                                                            const std::vector<double>& percentiles,
                                                            const Chain::Options& options) {
  SeriesSurveyor surveyor(image, mask, percentiles.empty() ? 1 : 4, options);
  Statistics found = FindStatistics([&](const Question& question) { return surveyor.Ask(question); },
                                    image[0].host.format.type, !mask.empty(), percentiles);
  return {std::move(found), surveyor.Runs()};
}

Answer AskSeries(const Series& image, const Series& mask, const Question& question,
                 const Chain::Options& options) {
  return SeriesSurveyor(image, mask, 1, options).Ask(question);
}

} // namespace voxa::detail
