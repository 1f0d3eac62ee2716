find_package(benchmark REQUIRED)

# Stock ITK is the baseline, so it is optimised as an application would have it.
set(CMAKE_CXX_FLAGS_RELEASE "$CACHE{CMAKE_CXX_FLAGS_RELEASE}")

add_executable(voxa_benchmark Corners.cpp DenoisingFilters.cpp Inputs.cpp Main.cpp MorphologyFilters.cpp
               RecursiveFilters.cpp ResamplingFilters.cpp SimpleFilters.cpp WindowFilters.cpp Workload.cpp)
voxa_set_compile_options(voxa_benchmark)
voxa_place(voxa_benchmark ${CMAKE_INSTALL_BINDIR})
target_link_libraries(voxa_benchmark PRIVATE Voxa::Voxa benchmark::benchmark VoxaOpenCV)
target_precompile_headers(voxa_benchmark PRIVATE <itkImage.h> <itkInPlaceImageFilter.h> <itkNeighborhoodIterator.h>)
target_compile_definitions(voxa_benchmark PRIVATE VOXA_WITH_OPENCL=$<BOOL:${VOXA_WITH_OPENCL}>)
if(VOXA_WITH_OPENCL)
  find_package(OpenCL REQUIRED)
  target_sources(voxa_benchmark PRIVATE Limits.cpp Scaling.cpp)
  target_include_directories(voxa_benchmark PRIVATE $<TARGET_PROPERTY:VoxaOpenCL,INCLUDE_DIRECTORIES>)
  target_link_libraries(voxa_benchmark PRIVATE OpenCL::OpenCL)
endif()

# The benchmark checks each result against stock's. This keeps its cases working, and looks at no time.
# It leaves out the boxes of radius 25 and 50, which stock's default algorithm gets wrong on so small an image.
add_test(NAME "The benchmark's cases agree with stock"
         COMMAND voxa_benchmark "--benchmark_filter=([^2]5|[^05])/(float_2d|short)/16/(stock|cpu)")
set_tests_properties("The benchmark's cases agree with stock" PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")

# The job that Utilities/benchmark_command.py holds the command against.
add_executable(stock_mean StockMean.cpp)
voxa_set_compile_options(stock_mean)
voxa_place(stock_mean ${CMAKE_INSTALL_BINDIR})
target_include_directories(stock_mean SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(stock_mean PRIVATE Voxa::Voxa ${itk_libraries})
