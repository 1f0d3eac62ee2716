find_package(benchmark REQUIRED)

# Stock ITK is the baseline, so it is optimised as an application would have it.
set(CMAKE_CXX_FLAGS_RELEASE "$CACHE{CMAKE_CXX_FLAGS_RELEASE}")

function(voxa_add_benchmark name)
  add_executable(${name} ${ARGN} Corners.cpp DenoisingFilters.cpp Inputs.cpp Main.cpp MorphologyFilters.cpp
                 RecursiveFilters.cpp ResamplingFilters.cpp SimpleFilters.cpp WindowFilters.cpp Workload.cpp)
  voxa_set_compile_options(${name})
  voxa_place(${name} ${CMAKE_INSTALL_BINDIR})
  target_link_libraries(${name} PRIVATE Voxa::Voxa benchmark::benchmark VoxaOpenCV)
  target_precompile_headers(${name} PRIVATE <itkImage.h> <itkInPlaceImageFilter.h> <itkNeighborhoodIterator.h>)
  target_compile_definitions(${name} PRIVATE VOXA_WITH_OPENCL=$<BOOL:${VOXA_WITH_OPENCL}>)
  if(VOXA_WITH_OPENCL)
    find_package(OpenCL REQUIRED)
    target_sources(${name} PRIVATE Limits.cpp Scaling.cpp)
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:VoxaOpenCL,INCLUDE_DIRECTORIES>)
    target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
  endif()
endfunction()

# Optimising takes minutes, so this is built on request. The tests run an unoptimised copy with fewer image
# types, whose times mean nothing.
voxa_add_benchmark(voxa_benchmark EXCLUDE_FROM_ALL)
voxa_add_benchmark(benchmark_tests)
target_compile_definitions(voxa_benchmark PRIVATE VOXA_BENCHMARKS_ALL_TYPES=true)
target_compile_definitions(benchmark_tests PRIVATE VOXA_BENCHMARKS_ALL_TYPES=false)
target_compile_options(benchmark_tests PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
set_target_properties(benchmark_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The benchmark checks each result against stock's. This keeps its cases working, and looks at no time.
# It leaves out the boxes of radius 25 and 50, which stock's default algorithm gets wrong on so small an image.
add_test(NAME "The benchmark's cases agree with stock"
         COMMAND benchmark_tests "--benchmark_filter=([^2]5|[^05])/(float_2d|short)/16/(stock|cpu)")
set_tests_properties("The benchmark's cases agree with stock" PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")

# The job that Utilities/benchmarks/command.py holds the command against.
add_executable(stock_mean StockMean.cpp)
voxa_set_compile_options(stock_mean)
voxa_place(stock_mean ${CMAKE_INSTALL_BINDIR})
target_include_directories(stock_mean SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(stock_mean PRIVATE Voxa::Voxa ${itk_libraries})

add_executable(voxa_races EXCLUDE_FROM_ALL Inputs.cpp IntensityRaces.cpp LabelRaces.cpp Races.cpp)
voxa_set_compile_options(voxa_races)
voxa_place(voxa_races ${CMAKE_INSTALL_BINDIR})
target_link_libraries(voxa_races PRIVATE Voxa::Voxa benchmark::benchmark)
