# These run the voxa program as a user would, and read what it writes with Teem's unu and stock ITK.
find_program(VOXA_UNU NAMES teem-unu unu REQUIRED)
find_package(nlohmann_json REQUIRED)
voxa_find_itk(itk_libraries ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF ITKIOTransformHDF5
              ITKIOTransformMatlab)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
voxa_add_tests(command_tests ${sources})
target_link_libraries(command_tests PRIVATE ${itk_libraries} nlohmann_json::nlohmann_json)
set_property(SOURCE Shell.cpp PROPERTY COMPILE_DEFINITIONS VOXA_PROGRAMS="$<TARGET_FILE_DIR:VoxaCommand>"
             VOXA_UNU="${VOXA_UNU}" VOXA_SOURCE="${Voxa_SOURCE_DIR}")
add_dependencies(command_tests VoxaCommand)
