include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Voxa)
configure_package_config_file(cmake/VoxaConfig.cmake.in VoxaConfig.cmake INSTALL_DESTINATION ${package_folder})
# Every release keeps the source interface of those before it.
write_basic_package_version_file(VoxaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT VoxaTargets NAMESPACE Voxa:: DESTINATION ${package_folder})
install(FILES ${Voxa_BINARY_DIR}/VoxaConfig.cmake ${Voxa_BINARY_DIR}/VoxaConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/voxa)
