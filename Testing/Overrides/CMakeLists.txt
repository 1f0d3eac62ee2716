voxa_find_itk(composite_libraries ITKImageFeature ITKRegistrationCommon)
voxa_add_tests(override_tests FactoryTest.cpp StockCompositesTest.cpp)
get_target_property(pixel_lists VoxaShards PIXEL_LISTS)
set_property(SOURCE FactoryTest.cpp PROPERTY COMPILE_DEFINITIONS ${pixel_lists})
target_include_directories(override_tests PRIVATE ${Voxa_SOURCE_DIR}/Modules/ITK/overrides)
target_include_directories(override_tests SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(override_tests PRIVATE Voxa::Overrides)

if(NOT TARGET VoxaPlugin)
  return()
endif()

add_executable(other_itk OtherItk.cpp)
voxa_set_compile_options(other_itk)
set_target_properties(other_itk PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(other_itk PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME "The plug-in refuses another ITK" COMMAND other_itk $<TARGET_FILE:VoxaPlugin>)
set_tests_properties("The plug-in refuses another ITK" PROPERTIES
  PASS_REGULAR_EXPRESSION "this program has 4.13.3\nThere is no entry point")

if(VOXA_BUILD_PYTHON)
  set(name "The plug-in stays out of SimpleITK's copy of ITK")
  voxa_add_pytest("${name}" test_second_itk.py)
  set_property(TEST "${name}" APPEND PROPERTY ENVIRONMENT PLUGIN_FOLDER=$<TARGET_FILE_DIR:VoxaPlugin>)
endif()

if(VOXA_BUILD_PYTHON AND VOXA_BUILD_COMMAND)
  add_executable(plugin_user PluginUser.cpp)
  voxa_set_compile_options(plugin_user)
  target_include_directories(plugin_user SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
  target_link_libraries(plugin_user PRIVATE ITKCommon)
  set(name "The plug-in loads what a program asks for, and says what it did")
  voxa_add_pytest("${name}" test_plugin.py)
  set_property(TEST "${name}" APPEND PROPERTY ENVIRONMENT PLUGIN_FOLDER=$<TARGET_FILE_DIR:VoxaPlugin>
               PLUGIN_USER=$<TARGET_FILE:plugin_user>)
endif()

add_subdirectory(ItkExamples)
