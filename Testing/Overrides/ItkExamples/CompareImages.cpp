// compare_images EXPECTED ACTUAL BOUND fails unless the files have the same geometry, and values within
// BOUND.

#include <itkImageFileReader.h>
#include <itkVectorImage.h>

#include <iostream>

int main(int argc, char** argv) try {
  using Image = itk::VectorImage<double, 3>;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Image::Pointer expected = itk::ReadImage<Image>(arguments.at(0));
  const Image::Pointer actual = itk::ReadImage<Image>(arguments.at(1));
  const double bound = std::stod(arguments.at(2));
  const double* first = expected->GetBufferPointer();
  const double* other = actual->GetBufferPointer();
  const bool agree = expected->GetBufferedRegion() == actual->GetBufferedRegion() &&
                     expected->GetSpacing() == actual->GetSpacing() &&
                     expected->GetOrigin() == actual->GetOrigin() &&
                     expected->GetDirection() == actual->GetDirection() &&
                     std::equal(first, first + expected->GetPixelContainer()->Size(), other,
                                other + actual->GetPixelContainer()->Size(),
                                [&](double a, double b) { return std::abs(a - b) <= bound; });
  std::cout << arguments[1] << (agree ? " agrees\n" : " DIFFERS\n");
  return agree ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
