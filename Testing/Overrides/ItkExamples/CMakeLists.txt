# ITK's own examples, compiled unchanged from where the system has them. None of them links Voxa.
find_path(VOXA_ITK_EXAMPLES Filtering/MeanImageFilter.cxx PATHS /usr/share/doc/insighttoolkit5-examples/examples
          REQUIRED)
voxa_find_itk(example_libraries ITKIOMeta ITKIONRRD ITKIOPNG ${VOXA_ITK_MODULES})
include(${ITK_USE_FILE})
string(REPLACE "-O1" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
link_libraries(${example_libraries})

add_executable(compare_images CompareImages.cpp)
target_precompile_headers(compare_images PRIVATE <itkImageFileReader.h> <itkImageFileWriter.h>)
file(STRINGS itk_examples.sh cases REGEX "^[A-Z][A-Za-z]+ImageFilter[0-9]? ")
foreach(case IN LISTS cases)
  string(REGEX MATCH "^[^ ]+" example "${case}")
  add_executable(itk_${example} ${VOXA_ITK_EXAMPLES}/Filtering/${example}.cxx)
  target_precompile_headers(itk_${example} REUSE_FROM compare_images)
endforeach()
voxa_add_script("ITK's examples write the same images with the plug-in" itk_examples.sh
                $<TARGET_FILE_DIR:compare_images> $<TARGET_FILE_DIR:VoxaPlugin>
                ${VOXA_ITK_EXAMPLES}/Data/BrainProtonDensitySlice.png ${Voxa_SOURCE_DIR}/Data/brain_t1.nrrd)
