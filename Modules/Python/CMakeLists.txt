find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build tree holds the package as it is installed, so that the tests can import it.
set(package ${Voxa_BINARY_DIR}/python/voxa)

# The extension holds its own copy of the modules. It exports none of them, so that it cannot be mixed up with
# another Voxa or ITK in the process.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(VoxaExtension STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
voxa_set_compile_options(VoxaExtension)
voxa_share_compilation(VoxaExtension)
target_compile_definitions(VoxaExtension PRIVATE VOXA_VERSION="${Voxa_VERSION}")
target_link_libraries(VoxaExtension PRIVATE VoxaFormats VoxaFrontend VoxaFilters VoxaRuntime VoxaEngines VoxaCPU
                      VoxaOpenCL VoxaLaunches VoxaCore)
target_link_directories(VoxaExtension PRIVATE ${ITK_LIBRARY_DIRS})
set_target_properties(VoxaExtension PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>" INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(VoxaExtension PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
endif()

set(install_options DESTINATION voxa COMPONENT Python EXCLUDE_FROM_ALL)
file(GLOB_RECURSE files CONFIGURE_DEPENDS voxa/*.py voxa/*.pyi voxa/py.typed)
install(TARGETS VoxaExtension LIBRARY ${install_options})
install(DIRECTORY voxa/ ${install_options} PATTERN __pycache__ EXCLUDE)
install(FILES ${package}/__init__.pyi ${install_options})
install(TARGETS VoxaDicomHelper RUNTIME ${install_options})
set(helpers $<TARGET_FILE:VoxaDicomHelper>)
if(VOXA_WITH_OPENCL)
  install(TARGETS VoxaHelper RUNTIME ${install_options})
  list(APPEND helpers $<TARGET_FILE:VoxaHelper>)
endif()

add_custom_command(
  OUTPUT ${package}/__init__.pyi
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/voxa ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${helpers} ${package}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${package}
  DEPENDS VoxaExtension ${files} ${helpers} write_stub.py
  VERBATIM)
add_custom_target(VoxaPython ALL DEPENDS ${package}/__init__.pyi)
