#include "voxa/detail/StockPrivates.h"

#include <itkLabelOverlapMeasuresImageFilter.h>
#include <itkLabelStatisticsImageFilter.h>
#include <itkRelabelComponentImageFilter.h>
#include <itkVectorNeighborhoodOperatorImageFilter.h>

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend" // Each key is meant to have a function of its own.
#endif

namespace voxa::detail {

template <typename TName, typename TMember, typename TStock>
struct PrivateKey {
  friend TMember& MemberOf(PrivateKey key, TStock& filter);
};

/// Its instantiation defines the key's function.
template <typename TName, typename TMember, typename TStock, TMember TStock::*VMember>
struct PrivateAccess {
  friend TMember& MemberOf(PrivateKey<TName, TMember, TStock> /*key*/, TStock& filter) {
    return filter.*VMember;
  }
};

template <typename TName, typename TMember, typename TStock>
TMember& PrivateOf(TStock& filter) {
  return MemberOf(PrivateKey<TName, TMember, TStock>(), filter);
}

template <typename In, typename Out, unsigned int VDimension>
using RelabelOf = itk::RelabelComponentImageFilter<itk::Image<In, VDimension>, itk::Image<Out, VDimension>>;
template <typename In, typename Out, unsigned int VDimension>
using ResidentRelabelOf =
    itk::RelabelComponentImageFilter<itk::Image<In, VDimension>, GPUImage<Out, VDimension>>;
template <typename In, typename Label, unsigned int VDimension>
using LabelStatisticsOf =
    itk::LabelStatisticsImageFilter<itk::Image<In, VDimension>, itk::Image<Label, VDimension>>;
template <typename Label, unsigned int VDimension>
using LabelOverlapOf = itk::LabelOverlapMeasuresImageFilter<itk::Image<Label, VDimension>>;

template <typename Real, unsigned int VDimension,
          typename Field = itk::Image<itk::Vector<Real, VDimension>, VDimension>>
using VectorOperatorOf = itk::VectorNeighborhoodOperatorImageFilter<Field, Field>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define VOXA_COUNT(Name, member, ...)                                                         \
  template struct PrivateAccess<Name, itk::SizeValueType, __VA_ARGS__, &__VA_ARGS__::member>; \
  template itk::SizeValueType& PrivateOf<Name>(__VA_ARGS__&);
#define VOXA_TABLE(member, ...)                                                                       \
  template struct PrivateAccess<LabelTable, __VA_ARGS__::MapType, __VA_ARGS__, &__VA_ARGS__::member>; \
  template __VA_ARGS__::MapType& PrivateOf<LabelTable>(__VA_ARGS__&);
#define VOXA_RELABEL(...)                                 \
  VOXA_COUNT(ObjectCount, m_NumberOfObjects, __VA_ARGS__) \
  VOXA_COUNT(OriginalObjectCount, m_OriginalNumberOfObjects, __VA_ARGS__)
#define VOXA_PAIR(In, Label, Dimension)                 \
  VOXA_RELABEL(RelabelOf<In, Label, Dimension>)         \
  VOXA_RELABEL(ResidentRelabelOf<In, Label, Dimension>) \
  VOXA_TABLE(m_LabelStatistics, LabelStatisticsOf<In, Label, Dimension>)
#define VOXA_LABEL(Label, Dimension)                                         \
  VOXA_PAIR(unsigned char, Label, Dimension)                                 \
  VOXA_PAIR(unsigned short, Label, Dimension)                                \
  VOXA_PAIR(short, Label, Dimension)                                         \
  VOXA_PAIR(unsigned int, Label, Dimension)                                  \
  VOXA_PAIR(int, Label, Dimension)                                           \
  VOXA_TABLE(m_LabelStatistics, LabelStatisticsOf<float, Label, Dimension>)  \
  VOXA_TABLE(m_LabelStatistics, LabelStatisticsOf<double, Label, Dimension>) \
  VOXA_TABLE(m_LabelSetMeasures, LabelOverlapOf<Label, Dimension>)
#define VOXA_LABELS(Dimension)          \
  VOXA_LABEL(unsigned char, Dimension)  \
  VOXA_LABEL(unsigned short, Dimension) \
  VOXA_LABEL(short, Dimension)          \
  VOXA_LABEL(unsigned int, Dimension)   \
  VOXA_LABEL(int, Dimension)
#define VOXA_OPERATOR(...)                                                                                  \
  template struct PrivateAccess<VectorOperator, itk::Neighborhood<__VA_ARGS__>,                             \
                                VectorOperatorOf<__VA_ARGS__>, &VectorOperatorOf<__VA_ARGS__>::m_Operator>; \
  template itk::Neighborhood<__VA_ARGS__>& PrivateOf<VectorOperator>(VectorOperatorOf<__VA_ARGS__>&);
// NOLINTEND(bugprone-macro-parentheses)

VOXA_LABELS(2)
VOXA_LABELS(3)
VOXA_OPERATOR(float, 2)
VOXA_OPERATOR(float, 3)
VOXA_OPERATOR(double, 2)
VOXA_OPERATOR(double, 3)

} // namespace voxa::detail
