set(VOXA_TEST_SCOPE all CACHE STRING "Which tests to build: all, core or threads")
set(VOXA_SHARED_DATA ${Voxa_SOURCE_DIR}/../shared/data CACHE PATH "Real volumes; their tests skip without them")

find_package(Catch2 2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
include(Catch)
voxa_find_itk(itk_libraries ITKIOImageBase ITKIONIFTI ITKIONRRD)

# Tests need not be fast, and ITK's templates compile in half the time at -O1.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(VoxaTestMain OBJECT Support/Main.cpp)
target_link_libraries(VoxaTestMain PRIVATE Voxa::Voxa Catch2::Catch2)
if(NOT MSVC)
  target_compile_options(VoxaTestMain PRIVATE -O0 -fno-sanitize=address,undefined) # It is all Catch's code.
  # This is all ITK's, and stock's references would spend minutes in it under a sanitizer.
  set_property(SOURCE Support/CommonTemplates.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-sanitize=address,undefined)
endif()

add_library(VoxaTestSupport STATIC
  Support/CommonTemplates.cpp Support/Contract.cpp Support/GraphRun.cpp Support/Images.cpp Support/Parity.cpp
  Support/Picture.cpp Support/SharedData.cpp Support/Surroundings.cpp)
voxa_set_compile_options(VoxaTestSupport)
target_include_directories(VoxaTestSupport PUBLIC Support ${Voxa_SOURCE_DIR}/Modules)
target_include_directories(VoxaTestSupport SYSTEM PUBLIC ${ITK_INCLUDE_DIRS} ${EIGEN3_INCLUDE_DIRS})
target_compile_definitions(VoxaTestSupport PUBLIC VOXA_WITH_OPENCL=$<BOOL:${VOXA_WITH_OPENCL}>)
set_property(SOURCE Support/SharedData.cpp PROPERTY COMPILE_DEFINITIONS VOXA_SHARED_DATA="${VOXA_SHARED_DATA}"
             VOXA_BRAIN="${Voxa_SOURCE_DIR}/Data/brain_t1.nrrd")
target_link_libraries(VoxaTestSupport PUBLIC Voxa::Voxa Catch2::Catch2 ${itk_libraries})
target_precompile_headers(VoxaTestSupport PRIVATE
  <filesystem> <random> <catch2/catch.hpp> <itkVectorImage.h> Support/CommonTemplates.h)
set_source_files_properties(Support/CommonTemplates.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON)

# The tests keep their programs apart from the user's, and from those of other builds.
set(test_environment VOXA_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

# Where images are small, PoCL takes far longer to optimise a program than to run it.
set(unoptimised_environment ${test_environment}-unoptimised)
set(unoptimised_flag -cl-opt-disable)

# Hidden cases are never listed. The long ones would take minutes under a sanitizer.
set(test_spec "~[.]")
if(NOT VOXA_TEST_SCOPE STREQUAL all)
  string(APPEND test_spec "~[long]")
endif()

function(voxa_add_test_program name)
  add_executable(${name} ${ARGN})
  voxa_set_compile_options(${name})
  voxa_place(${name} ${CMAKE_INSTALL_BINDIR})
  target_link_libraries(${name} PRIVATE VoxaTestSupport VoxaTestMain)
  target_precompile_headers(${name} REUSE_FROM VoxaTestSupport)
endfunction()

# Each test case that matches becomes a CTest test, and so runs in a process of its own. The further arguments are
# its properties.
function(voxa_list_tests name spec)
  catch_discover_tests(${name} TEST_SPEC "${spec}"
                       PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 900 LABELS ${name} ${ARGN})
endfunction()

function(voxa_add_tests name)
  voxa_add_test_program(${name} ${ARGN})
  voxa_list_tests(${name} "${test_spec}" ENVIRONMENT ${test_environment})
endfunction()

function(voxa_add_script name script)
  add_test(NAME "${name}" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  list(JOIN CMAKE_PREFIX_PATH : prefixes)
  set_property(TEST "${name}" PROPERTY ENVIRONMENT ${test_environment} "CMAKE_PREFIX_PATH=${prefixes}"
               "BACKENDS=cpu$<$<BOOL:${VOXA_WITH_OPENCL}>: opencl>")
endfunction()

# A test with a cost starts early, so that the suite does not end by waiting for it.
function(voxa_add_pytest name)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME "${name}" COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment ${unoptimised_environment} POCL_EXTRA_BUILD_FLAGS=${unoptimised_flag}
                  PYTHONPATH=${Voxa_BINARY_DIR}/python
                  "PATH=${Voxa_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}:$ENV{PATH}"
                  "VOXA_SHARED_DATA=${VOXA_SHARED_DATA}"
                  "BACKENDS=cpu$<$<BOOL:${VOXA_WITH_OPENCL}>: opencl>")
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "${environment}" LABELS python TIMEOUT 900 COST 1)
endfunction()

add_library(VoxaTestFixtures STATIC Core/Fixtures.cpp)
voxa_set_compile_options(VoxaTestFixtures)
target_include_directories(VoxaTestFixtures PUBLIC Core)
target_link_libraries(VoxaTestFixtures PUBLIC VoxaTestSupport)
target_precompile_headers(VoxaTestFixtures REUSE_FROM VoxaTestSupport)

set(core_tests Thread)
if(NOT VOXA_TEST_SCOPE STREQUAL threads)
  list(APPEND core_tests Backend Coherence Memory Progress Validation)
  if(VOXA_WITH_OPENCL)
    list(APPEND core_tests DiskCache GPUImage Transfer)
  endif()
endif()
if(VOXA_TEST_SCOPE STREQUAL all)
  list(APPEND core_tests HugeVolume)
endif()
list(TRANSFORM core_tests REPLACE ".+" "Core/\\0Test.cpp")
voxa_add_tests(core_tests ${core_tests})
target_link_libraries(core_tests PRIVATE VoxaTestFixtures)

if(VOXA_TEST_SCOPE STREQUAL all)
  file(GLOB filter_tests CONFIGURE_DEPENDS Filters/*.cpp)
  voxa_add_test_program(filter_tests ${filter_tests})
  voxa_list_tests(filter_tests "~[.][large],~[.][shared]" ENVIRONMENT ${test_environment})
  voxa_list_tests(filter_tests "~[.]~[large]~[shared]" ENVIRONMENT ${unoptimised_environment}
                  ENVIRONMENT_MODIFICATION POCL_EXTRA_BUILD_FLAGS=set:${unoptimised_flag})
  # OpenCV is the reference for FAST. Debian has its package file only with the whole of it.
  find_path(VOXA_OPENCV_INCLUDE_DIR opencv2/features2d.hpp PATH_SUFFIXES opencv4 REQUIRED)
  add_library(VoxaOpenCV INTERFACE)
  target_include_directories(VoxaOpenCV SYSTEM INTERFACE ${VOXA_OPENCV_INCLUDE_DIR})
  foreach(part core features2d)
    find_library(VOXA_OPENCV_${part} opencv_${part} REQUIRED)
    target_link_libraries(VoxaOpenCV INTERFACE ${VOXA_OPENCV_${part}})
  endforeach()
  target_link_libraries(filter_tests PRIVATE VoxaOpenCV)
  add_subdirectory(Benchmark)
  add_subdirectory(Programs)
  if(VOXA_BUILD_COMMAND)
    add_subdirectory(Command)
  endif()
  if(VOXA_BUILD_PYTHON)
    add_subdirectory(Python)
  endif()
  if(VOXA_BUILD_OVERRIDES)
    add_subdirectory(Overrides)
  endif()
endif()
if(VOXA_TEST_SCOPE STREQUAL core AND VOXA_BUILD_COMMAND)
  add_subdirectory(Sanitizers)
endif()
if(VOXA_WITH_OPENCL AND NOT VOXA_TEST_SCOPE STREQUAL threads)
  add_subdirectory(Drivers)
endif()
if(VOXA_WITH_OPENCL AND VOXA_TEST_SCOPE STREQUAL all)
  # PoCL runs a work-group's items in order, and so hides races that a GPU would show.
  find_program(VOXA_OCLGRIND oclgrind REQUIRED)
  add_test(NAME "Kernels are clean under Oclgrind"
           COMMAND ${VOXA_OCLGRIND} --data-races --uniform-writes --check-api $<TARGET_FILE:filter_tests> [each-kernel])
  set_tests_properties("Kernels are clean under Oclgrind" PROPERTIES COST 1
    ENVIRONMENT "${test_environment}" FAIL_REGULAR_EXPRESSION "Kernel:;Oclgrind - ;OCLGRIND FATAL")
endif()
