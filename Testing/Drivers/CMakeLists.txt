find_package(OpenCL REQUIRED)

add_library(faulty_driver MODULE FaultyDriver.cpp)
target_include_directories(faulty_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(faulty_driver PRIVATE ${CMAKE_DL_LIBS})

# It has the real driver's name, in a folder that only the tests of Python put on the search path.
add_library(fake_cuda MODULE FakeCuda.cpp)
voxa_set_compile_options(fake_cuda)
voxa_place(fake_cuda ${CMAKE_INSTALL_LIBDIR}/fake-cuda)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

add_library(test_plugin MODULE Plugin.cpp)
target_link_libraries(test_plugin PRIVATE Voxa::Voxa)
# GCC's unique symbols would keep the plug-in loaded, and the test could not fail.
# clang-tidy, which reads the exported commands, does not know the flag.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  target_compile_options(test_plugin PRIVATE -fno-gnu-unique)
endif()

foreach(module faulty_driver test_plugin)
  voxa_set_compile_options(${module})
  voxa_place(${module} ${CMAKE_INSTALL_LIBDIR})
endforeach()

add_executable(plugin_host PluginHost.cpp)
voxa_set_compile_options(plugin_host)
voxa_place(plugin_host ${CMAKE_INSTALL_BINDIR})
# An ITK from conda needs the newer C++ runtime that lies beside it.
set_target_properties(plugin_host PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:ITKCommon>)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})

voxa_add_tests(driver_tests ExitTest.cpp IterationTest.cpp Machine.cpp OddDeviceTest.cpp ProgramCheckTest.cpp
               RunTimeTest.cpp StartUpTest.cpp)
target_link_libraries(driver_tests PRIVATE VoxaTestFixtures ${CMAKE_DL_LIBS})
add_dependencies(driver_tests faulty_driver test_plugin plugin_host)
configure_file(Paths.h.in Paths.h)
target_include_directories(driver_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The filters' own tests, on a device with 16 KiB of local memory, work-groups of 64 and small allocations.
# PoCL compiles these as it does for users, whatever Utilities/test asks of it.
if(VOXA_TEST_SCOPE STREQUAL all)
  add_test(NAME "A small device gives right results" COMMAND filter_tests "[each-kernel]")
  set_property(TEST "A small device gives right results" PROPERTY ENVIRONMENT ${test_environment} FAULTS=small
               OCL_ICD_VENDORS=$<TARGET_FILE:faulty_driver> POCL_WORK_GROUP_SPECIALIZATION=1)
  set_property(TEST "A small device gives right results" PROPERTY COST 1)
endif()
