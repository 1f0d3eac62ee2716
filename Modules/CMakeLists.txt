set(VOXA_ITK_MODULES ITKAnisotropicSmoothing ITKBinaryMathematicalMorphology ITKCommon ITKCurvatureFlow
                     ITKConnectedComponents ITKImageLabel ITKRegionGrowing
                     ITKDisplacementField ITKDistanceMap ITKImageFeature ITKImageFilterBase ITKImageFunction
                     ITKImageGradient ITKImageGrid ITKImageIntensity ITKMathematicalMorphology
                     ITKImageStatistics ITKSmoothing ITKStatistics ITKThresholding ITKTransform)
voxa_find_itk(VOXA_ITK_LIBRARIES ${VOXA_ITK_MODULES})
# The modules of N4 and registration are not linked whole, since they would bring in FFTW.
set(VOXA_ITK_HEADER_MODULES ITKBiasCorrection ITKPDEDeformableRegistration ITKRegistrationMethodsv4)
voxa_find_itk(unused_libraries ${VOXA_ITK_MODULES} ${VOXA_ITK_HEADER_MODULES})
find_package(Threads REQUIRED)
find_package(hwy CONFIG REQUIRED)

# A shared Voxa would hold a second copy of a static ITK.
get_target_property(itk_type ITKCommon TYPE)
include(CMakeDependentOption)
cmake_dependent_option(VOXA_BUILD_SHARED "Build Voxa as a shared library" ON "itk_type STREQUAL SHARED_LIBRARY" OFF)
if(VOXA_BUILD_SHARED)
  add_library(Voxa SHARED)
  voxa_never_unload(Voxa)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Its calls of its own functions are then direct, which a small filter gains by.
    target_link_options(Voxa PRIVATE "LINKER:-Bsymbolic-functions")
  endif()
else()
  add_library(Voxa STATIC)
endif()
add_library(Voxa::Voxa ALIAS Voxa)
set_target_properties(Voxa PROPERTIES
  OUTPUT_NAME voxa VERSION ${Voxa_VERSION} SOVERSION ${Voxa_VERSION_MAJOR}.${Voxa_VERSION_MINOR}
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
voxa_place(Voxa ${CMAKE_INSTALL_LIBDIR})
target_compile_features(Voxa PUBLIC cxx_std_17)
target_include_directories(Voxa SYSTEM PUBLIC "$<BUILD_INTERFACE:${ITK_INCLUDE_DIRS}>")
target_link_directories(Voxa PUBLIC "$<BUILD_INTERFACE:${ITK_LIBRARY_DIRS}>")
target_link_libraries(Voxa PUBLIC ${VOXA_ITK_LIBRARIES} PRIVATE ITKOptimizersv4 hwy::hwy Threads::Threads ${CMAKE_DL_LIBS})
# The templates of registration print enumerations with the first two, which need no other.
target_link_libraries(Voxa INTERFACE $<TARGET_LINKER_FILE:ITKPDEDeformableRegistration>
                      $<TARGET_LINKER_FILE:ITKRegistrationMethodsv4> ITKOptimizersv4 ITKSpatialObjects)
install(TARGETS Voxa EXPORT VoxaTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# For the package's configuration file.
set(VOXA_ITK_MODULES ${VOXA_ITK_MODULES} PARENT_SCOPE)
set(VOXA_ITK_HEADER_MODULES ${VOXA_ITK_HEADER_MODULES} PARENT_SCOPE)
set(VOXA_ITK_VERSION ${ITK_VERSION_MAJOR}.${ITK_VERSION_MINOR} PARENT_SCOPE)

# Each depends only on those before it.
foreach(module Core Backends/CPU Backends/OpenCL Engines Runtime Filters ITK Frontend)
  add_subdirectory(${module})
endforeach()
if(VOXA_BUILD_COMMAND OR VOXA_BUILD_PYTHON OR VOXA_BUILD_FUZZER)
  add_subdirectory(Formats)
endif()
if(VOXA_BUILD_COMMAND OR VOXA_BUILD_LAUNCHER)
  add_subdirectory(CLI/launcher)
endif()
if(VOXA_BUILD_COMMAND)
  add_subdirectory(CLI)
endif()
if(VOXA_BUILD_PYTHON)
  add_subdirectory(Python)
endif()
