find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(VoxaCommand ${sources})
voxa_set_compile_options(VoxaCommand)
voxa_share_compilation(VoxaCommand)
target_include_directories(VoxaCommand PRIVATE src)
target_compile_definitions(VoxaCommand PRIVATE VOXA_VERSION="${Voxa_VERSION}")
target_link_libraries(VoxaCommand PRIVATE VoxaLauncher VoxaTransformFiles VoxaFormats Voxa CLI11::CLI11
                      nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(VoxaCommand PROPERTIES OUTPUT_NAME voxa)
voxa_place(VoxaCommand ${CMAKE_INSTALL_BINDIR})
install(TARGETS VoxaCommand)
