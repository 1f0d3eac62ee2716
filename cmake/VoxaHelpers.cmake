# Settings shared by the project's own targets.

function(voxa_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /bigobj /fp:precise)
  else()
    # A fused multiply-add rounds differently from stock ITK.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    # GCC finds 3-D indices in the branches of ITK's templates that 2-D code never takes.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-array-bounds)
  endif()
endfunction()

# Most of the time that a small file takes to compile goes into the standard headers and their templates. So they
# are precompiled, and the files are compiled in batches unless CMAKE_UNITY_BUILD is set to OFF.
function(voxa_share_compilation target)
  if(CMAKE_UNITY_BUILD OR NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                            <mutex> <optional> <sstream> <string> <variant> <vector>)
endfunction()

# Finds ITK and sets `variable` to the libraries of these modules. ITK's own use-file is avoided, since it
# changes the flags of a whole directory.
macro(voxa_find_itk variable)
  find_package(ITK 5.2 REQUIRED COMPONENTS ${ARGN})
  set(${variable} ${ITK_LIBRARIES})
endmacro()

# Plain loops only vectorise if comparisons are known not to trap, nor square roots to set errno. A short
# loop's speed would vary with where the linker happens to put it, unless it is aligned.
# Highway has each file of row functions include itself, so a unity build must leave those alone.
function(voxa_vectorise target)
  get_target_property(rows ${target} SOURCES)
  list(FILTER rows INCLUDE REGEX "Rows\\.cpp$")
  set_source_files_properties(${rows} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-trapping-math -fno-math-errno -falign-loops=32 $<$<NOT:$<CONFIG:Debug>>:-O3>)
  endif()
endfunction()

# A module is an object library of the sources in its FOLDERS, by default its own. Its `include` folder is
# installed. Its other headers are named by their path from `Modules`.
function(voxa_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "FOLDERS;DEPENDS")
  set(patterns *.cpp)
  if(module_FOLDERS)
    list(TRANSFORM module_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(Voxa${name} OBJECT ${sources})
  voxa_set_compile_options(Voxa${name})
  voxa_share_compilation(Voxa${name})
  set_target_properties(Voxa${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # No one replaces the library's functions, so its own calls may be inlined.
    target_compile_options(Voxa${name} PRIVATE -fno-semantic-interposition)
  endif()
  target_include_directories(Voxa${name} PUBLIC ${Voxa_SOURCE_DIR}/Modules)
  target_link_libraries(Voxa${name} PUBLIC ${module_DEPENDS})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(Voxa${name} PUBLIC include)
    target_include_directories(Voxa PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
  target_sources(Voxa PRIVATE $<TARGET_OBJECTS:Voxa${name}>)
endfunction()

# Builds a target into the folder that it is installed in, relative to the build tree, so that the library
# finds its helper in the same way in both.
function(voxa_place target folder)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${Voxa_BINARY_DIR}/${folder}>"
    LIBRARY_OUTPUT_DIRECTORY "$<1:${Voxa_BINARY_DIR}/${folder}>"
    INSTALL_RPATH_USE_LINK_PATH ON)
  file(RELATIVE_PATH to_libraries "/${folder}" "/${CMAKE_INSTALL_LIBDIR}")
  if(APPLE)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "@loader_path/${to_libraries}")
  else()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
  endif()
  # The link path leaves out folders within the project's trees, where a private ITK may well lie.
  if(TARGET ITKCommon)
    get_target_property(is_imported ITKCommon IMPORTED)
    cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${ITK_DIR}" is_in_sources)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${ITK_DIR}" is_in_build)
    if(is_imported AND (is_in_sources OR is_in_build))
      get_target_property(itk_common ITKCommon LOCATION)
      cmake_path(GET itk_common PARENT_PATH itk_folder)
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${itk_folder}")
    endif()
  endif()
endfunction()

# Keeps a shared library loaded after dlclose: images that outlive it still run its code.
function(voxa_never_unload target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE "LINKER:-z,nodelete")
  endif()
endfunction()
