#include "Backends/CPU/RowWriter.h"
#include "Backends/CPU/Runs.h"
#include "Engines/hessian/SpectrumRows.h"

namespace voxa::detail::cpu {
namespace {

template <typename Work>
class SpectrumWorker {
public:
  SpectrumWorker(const Spectrum& spectrum, const Task& task, const Extent& largestPiece)
      : m_Spectrum(spectrum),
        m_Task(task),
        m_Width(std::min(kRunPixels, Box{{}, largestPiece}.Pixels())),
        m_Buffer(m_Width, static_cast<std::int64_t>(spectrum.gains.size()) + 1),
        m_Writer(task, m_Width) {
    std::fill_n(m_Buffer[Entries()], m_Width, static_cast<Work>(spectrum.floor.value_or(0)));
  }

  void operator()(const Box& piece) const {
    const std::vector<Volume>& inputs = m_Task.inputs;
    const std::array<const Work*, 3> results = {m_Buffer[0], m_Buffer[1], m_Buffer[2]};
    ForEachRun(piece, m_Task, [&](const auto& at, std::int64_t count) {
      for (std::int64_t entry = 0; entry < Entries(); ++entry) {
        const auto gain = static_cast<Work>(m_Spectrum.gains[entry]);
        if (inputs[0].format.components == 1) {
          m_Rows.load(at(inputs[entry]), inputs[entry].format.type, count, gain, m_Buffer[entry]);
        } else {
          LoadComponent(at(inputs[0]), entry, count, gain);
        }
      }
      if (m_Spectrum.PlaceOfBest(m_Task) < inputs.size()) {
        m_Rows.load(at(inputs.back()), inputs.back().format.type, count, 1, m_Buffer[Entries()]);
      }
      std::get<SpectrumFunction<Work>>(SpectrumRows())(m_Spectrum, m_Buffer[0], m_Buffer.Pitch(), count);
      m_Writer.Write(results.data(), count, at(m_Task.output));
    });
  }

private:
  std::int64_t Entries() const { return static_cast<std::int64_t>(m_Spectrum.gains.size()); }

  void LoadComponent(const std::byte* pixels, std::int64_t entry, std::int64_t count, Work gain) const {
    VisitPixelType(m_Task.inputs[0].format.type, [&, row = m_Buffer[entry], entries = Entries()](auto zero) {
      for (std::int64_t i = 0; i < count; ++i) {
        row[i] =
            static_cast<Work>(reinterpret_cast<const decltype(zero)*>(pixels)[i * entries + entry]) * gain;
      }
    });
  }

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  const Spectrum& m_Spectrum;
  const Task& m_Task;
  std::int64_t m_Width;
  RowBuffer<Work> m_Buffer;
  RowWriter<Work> m_Writer;
};

} // namespace

void Run(const Spectrum& spectrum, const Task& task, const Threads& threads) {
  ForEachPieceIn<SpectrumWorker>(spectrum.arithmetic, PlanPieces(task.box, threads.count), spectrum, task,
                                 threads);
}

} // namespace voxa::detail::cpu
