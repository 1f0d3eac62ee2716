#pragma once

#include <itkImage.h>
#include <itkImageToImageFilter.h>
#include <itkInPlaceImageFilter.h>
#include <itkNeighborhoodAlgorithm.h>
#include <itkNeighborhoodIterator.h>

// What ITK's filters stand on, for the image types that most tests use. It is a third of a test's code, so
// CommonTemplates.cpp compiles it once for all of them. Other types work too, and take longer to compile.

#ifndef VOXA_INSTANCE
#define VOXA_INSTANCE extern template
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define VOXA_INSTANCES(Pixel, Dimension)                                                                   \
  VOXA_INSTANCE class itk::Image<Pixel, Dimension>;                                                        \
  VOXA_INSTANCE class itk::ImageSource<itk::Image<Pixel, Dimension>>;                                      \
  VOXA_INSTANCE class itk::ImageToImageFilter<itk::Image<Pixel, Dimension>, itk::Image<Pixel, Dimension>>; \
  VOXA_INSTANCE class itk::InPlaceImageFilter<itk::Image<Pixel, Dimension>>;                               \
  VOXA_INSTANCE class itk::Neighborhood<Pixel*, Dimension>;                                                \
  VOXA_INSTANCE class itk::ConstNeighborhoodIterator<itk::Image<Pixel, Dimension>>;                        \
  VOXA_INSTANCE class itk::ZeroFluxNeumannBoundaryCondition<itk::Image<Pixel, Dimension>>;                 \
  VOXA_INSTANCE struct itk::NeighborhoodAlgorithm::ImageBoundaryFacesCalculator<itk::Image<Pixel, Dimension>>;
// NOLINTEND(bugprone-macro-parentheses)

VOXA_INSTANCE class itk::ImageBase<2>;
VOXA_INSTANCE class itk::ImageBase<3>;
VOXA_INSTANCE class itk::ImportImageContainer<itk::SizeValueType, unsigned char>;
VOXA_INSTANCE class itk::ImportImageContainer<itk::SizeValueType, short>;
VOXA_INSTANCE class itk::ImportImageContainer<itk::SizeValueType, float>;
VOXA_INSTANCE class itk::ImportImageContainer<itk::SizeValueType, double>;
VOXA_INSTANCES(unsigned char, 2)
VOXA_INSTANCES(unsigned char, 3)
VOXA_INSTANCES(short, 2)
VOXA_INSTANCES(short, 3)
VOXA_INSTANCES(float, 2)
VOXA_INSTANCES(float, 3)
VOXA_INSTANCES(double, 2)
VOXA_INSTANCES(double, 3)
