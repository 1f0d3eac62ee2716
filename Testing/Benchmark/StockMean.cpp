// stock_mean INPUT OUTPUT: a mean of radius 2 from NRRD to gzip NRRD, as a user of stock ITK would write it.

#include <itkImageFileReader.h>
#include <itkImageFileWriter.h>
#include <itkMeanImageFilter.h>
#include <itkNrrdImageIOFactory.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "Usage: stock_mean INPUT OUTPUT\n";
    return 2;
  }
  using Image = itk::Image<short, 3>;
  itk::NrrdImageIOFactory::RegisterOneFactory();
  const auto mean = itk::MeanImageFilter<Image, Image>::New();
  mean->SetInput(itk::ReadImage<Image>(argv[1]));
  mean->SetRadius(2);
  itk::WriteImage(mean->GetOutput(), argv[2], true);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
