cmake_minimum_required(VERSION 3.21)
# ITK's package files need C enabled.
project(Voxa VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "ITK's image filters on OpenCL GPUs and CPU vector units")

include(GNUInstallDirs)
include(cmake/VoxaHelpers.cmake)

option(VOXA_WITH_OPENCL "Build the OpenCL back end" ON)
option(VOXA_BUILD_OVERRIDES "Build and install Voxa::Overrides and the plug-in even if nothing links them"
       ${PROJECT_IS_TOP_LEVEL})
option(VOXA_BUILD_COMMAND "Build the voxa command" ${PROJECT_IS_TOP_LEVEL})
option(VOXA_BUILD_EXAMPLES "Build the example programs" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the benchmark" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

add_subdirectory(Modules)
if(VOXA_BUILD_EXAMPLES)
  add_subdirectory(Examples)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
endif()
include(cmake/Packaging.cmake)
