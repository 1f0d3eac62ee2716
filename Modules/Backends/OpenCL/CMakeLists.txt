# The engines describe their launches whether or not anything can run them.
voxa_add_module(Launches FOLDERS launches DEPENDS VoxaCore)
if(NOT VOXA_WITH_OPENCL)
  voxa_add_module(OpenCL FOLDERS absent DEPENDS VoxaCore)
  return()
endif()

find_package(OpenCL REQUIRED)
find_path(VOXA_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED
          DOC "The folder that holds Khronos' C++ bindings, CL/opencl.hpp")

voxa_add_module(OpenCL FOLDERS . devices programs sharing transfers DEPENDS VoxaCore OpenCL::OpenCL)
target_include_directories(VoxaOpenCL SYSTEM PUBLIC ${VOXA_OPENCL_HPP_DIR})
target_precompile_headers(VoxaOpenCL PRIVATE devices/Api.h)
target_link_libraries(Voxa PRIVATE OpenCL::OpenCL)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl ${Voxa_SOURCE_DIR}/Modules/Engines/*/*.cl)
add_custom_command(
  OUTPUT KernelSources.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernels}" -DOUTPUT=KernelSources.cpp
          -P ${Voxa_SOURCE_DIR}/cmake/EmbedKernels.cmake
  DEPENDS ${kernels} ${Voxa_SOURCE_DIR}/cmake/EmbedKernels.cmake
  VERBATIM)
target_sources(VoxaOpenCL PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/KernelSources.cpp)

# The helper links no ITK, so that it starts quickly.
set(helper_folder ${CMAKE_INSTALL_LIBEXECDIR}/voxa)
add_executable(VoxaHelper helper/main.cpp)
add_executable(Voxa::Helper ALIAS VoxaHelper)
set_target_properties(VoxaHelper PROPERTIES OUTPUT_NAME voxa-helper EXPORT_NAME Helper)
voxa_set_compile_options(VoxaHelper)
voxa_place(VoxaHelper ${helper_folder})
target_link_libraries(VoxaHelper PRIVATE VoxaOpenCL VoxaLaunches VoxaCore)
add_dependencies(Voxa VoxaHelper)
install(TARGETS VoxaHelper EXPORT VoxaTargets DESTINATION ${helper_folder})

set(helper ${helper_folder}/voxa-helper${CMAKE_EXECUTABLE_SUFFIX})
file(RELATIVE_PATH from_library /${CMAKE_INSTALL_LIBDIR} /${helper})
file(RELATIVE_PATH from_programs /${CMAKE_INSTALL_BINDIR} /${helper})
cmake_path(ABSOLUTE_PATH helper BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
target_compile_definitions(VoxaOpenCL
  PUBLIC VOXA_VERSION="${Voxa_VERSION}"
  PRIVATE VOXA_HELPER_FROM_LIBRARY="${from_library}" VOXA_HELPER_FROM_PROGRAMS="${from_programs}"
          VOXA_HELPER_INSTALLED="${helper}")
