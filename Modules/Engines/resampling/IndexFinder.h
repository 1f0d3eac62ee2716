#pragma once

#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {

/// Finds the input's continuous indices for up to kSampleRun pixels of a Gather's output at a time. A pixel
/// gets the same bits from each of these functions.
class IndexFinder {
public:
  IndexFinder(const Gather& gather, const Task& task, std::int64_t widestPiece);

  /// Begins a piece of the output, which has all the pixels that the other functions are given.
  void Begin(const Box& piece);

  /// For a row of the piece, if the gather is affine.
  Line LineOf(const Extent& row);

  /// For a part of one row, if the gather is not affine.
  void MoveEach(const Extent& first, std::int64_t count, const PlaceBuffer& indices) const;

  /// How many rows of the piece FindRows can take at once, which may be 0.
  std::int64_t RowsAtOnce(const Box& piece) const;

  /// For whole rows in one slice, one after another.
  void FindRows(const Box& rows, const PlaceBuffer& indices);

private:
  /// Puts the points of a part of a row in `points`, from `place` on.
  void LayPoints(const Extent& first, std::int64_t count, const PlaceBuffer& points,
                 std::int64_t place) const;

  /// Puts the ends of these rows, which are in one slice, in m_Ends.
  void FindEnds(const Box& rows);

  /// Takes points through the moves. An aligned field is read from `first` on.
  void ToIndices(const Extent& first, std::int64_t count, const PlaceBuffer& points) const;

  const SampleFunctions& m_Samples = SampleRows();
  const Gather& m_Gather;
  const Task& m_Task;
  int m_Axes = m_Gather.sampling.dimension;
  RowBuffer<double> m_Shares;    ///< How far along its row each pixel of the piece is.
  std::int64_t m_EndOfPiece = 0; ///< Along y.
  Box m_RowsOfEnds;
  PlaceBuffer m_Ends; ///< Of each of those rows, in pairs.
};

} // namespace voxa::detail::cpu
