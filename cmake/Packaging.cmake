include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Voxa)
configure_package_config_file(cmake/VoxaConfig.cmake.in VoxaConfig.cmake INSTALL_DESTINATION ${package_folder})
# Every release keeps the source interface of those before it.
write_basic_package_version_file(VoxaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT VoxaTargets NAMESPACE Voxa:: DESTINATION ${package_folder})
install(FILES ${Voxa_BINARY_DIR}/VoxaConfig.cmake ${Voxa_BINARY_DIR}/VoxaConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/voxa)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_PACKAGE_NAME voxa)
  set(CPACK_PACKAGE_CONTACT "The Voxa maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libinsighttoolkit5-dev, opencl-icd")
  include(CPack)
endif()
