find_package(BZip2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(VOXA_TEEM_INCLUDE_DIR teem/nrrd.h REQUIRED)
find_library(VOXA_TEEM_LIBRARY teem REQUIRED)
find_path(VOXA_ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(VOXA_ISAL_LIBRARY isal REQUIRED)

# The command and the Python extension each hold a copy. It is no part of the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX /src/transforms/)
add_library(VoxaFormats STATIC ${sources})
voxa_set_compile_options(VoxaFormats)
voxa_share_compilation(VoxaFormats)
set_target_properties(VoxaFormats PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(VoxaFormats PUBLIC src .. ../Core/include ../Runtime/include ../Filters/include)
target_include_directories(VoxaFormats SYSTEM PRIVATE ${ITK_INCLUDE_DIRS} ${VOXA_TEEM_INCLUDE_DIR}
                           ${VOXA_ISAL_INCLUDE_DIR})
target_link_libraries(VoxaFormats PRIVATE ${VOXA_TEEM_LIBRARY} ${VOXA_ISAL_LIBRARY} BZip2::BZip2
                      nlohmann_json::nlohmann_json Threads::Threads)
foreach(family dicom nifti pictures)
  include(src/${family}/Libraries.cmake)
endforeach()

# Only the command reads transform files, which takes ITK's transforms and HDF5.
voxa_find_itk(itk_libraries ITKHDF5 ITKTransformFactory)
file(GLOB sources CONFIGURE_DEPENDS src/transforms/*.cpp)
add_library(VoxaTransformFiles STATIC EXCLUDE_FROM_ALL ${sources})
voxa_set_compile_options(VoxaTransformFiles)
target_include_directories(VoxaTransformFiles SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(VoxaTransformFiles PUBLIC VoxaFormats Voxa PRIVATE ${itk_libraries})
