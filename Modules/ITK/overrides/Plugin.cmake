# The plug-in has three layers, so that a program loads only what it uses: the library that ITK finds, the factory with
# its index, and a library for each shard.

foreach(shard IN LISTS shards)
  add_library(${shard} SHARED $<FILTER:$<TARGET_OBJECTS:VoxaShards>,INCLUDE,/${shard}\\.cpp>)
  set_target_properties(${shard} PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(${shard} VoxaShards)
  voxa_place(${shard} ${CMAKE_INSTALL_LIBDIR})
  voxa_never_unload(${shard})
  target_link_libraries(${shard} PRIVATE Voxa)
  target_link_options(${shard} PRIVATE "LINKER:--as-needed,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/shard.map")
endforeach()
target_link_libraries(VoxaOverrides PRIVATE ${shards})
list(APPEND exported ${shards})

add_executable(VoxaWriteIndex WriteIndex.cpp)
voxa_set_compile_options(VoxaWriteIndex)
target_link_libraries(VoxaWriteIndex PRIVATE VoxaOverrides)
add_custom_command(OUTPUT ShardIndex.cpp COMMAND VoxaWriteIndex ShardIndex.cpp DEPENDS VoxaWriteIndex ${shards})

add_library(VoxaFactory MODULE LazyFactory.cpp ${generated}/ShardIndex.cpp)
set_target_properties(VoxaFactory PROPERTIES OUTPUT_NAME voxa_factory BUILD_WITH_INSTALL_RPATH ON)
voxa_set_compile_options(VoxaFactory)
voxa_place(VoxaFactory ${CMAKE_INSTALL_LIBDIR})
voxa_never_unload(VoxaFactory)
target_include_directories(VoxaFactory PRIVATE . ../include ../../Core/include)
target_include_directories(VoxaFactory SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(VoxaFactory PRIVATE ITKCommon ${CMAKE_DL_LIBS})

add_library(VoxaPlugin MODULE Plugin.cpp)
set_target_properties(VoxaPlugin PROPERTIES OUTPUT_NAME voxa_plugin BUILD_WITH_INSTALL_RPATH ON)
voxa_set_compile_options(VoxaPlugin)
# In a folder of its own, since ITK loads every library in ITK_AUTOLOAD_PATH.
voxa_place(VoxaPlugin ${CMAKE_INSTALL_LIBDIR}/voxa/plugin)
voxa_never_unload(VoxaPlugin)
target_link_libraries(VoxaPlugin PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(VoxaPlugin PRIVATE
  VOXA_ITK_VERSION="${ITK_VERSION_MAJOR}.${ITK_VERSION_MINOR}.${ITK_VERSION_PATCH}"
  VOXA_ITK_LIBRARY="$<TARGET_SONAME_FILE_NAME:ITKCommon>"
  VOXA_FACTORY_LIBRARY="$<TARGET_FILE_NAME:VoxaFactory>")
add_dependencies(VoxaPlugin VoxaFactory)
list(APPEND others VoxaWriteIndex VoxaFactory VoxaPlugin)

if(VOXA_BUILD_OVERRIDES)
  install(TARGETS VoxaFactory DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(TARGETS VoxaPlugin DESTINATION ${CMAKE_INSTALL_LIBDIR}/voxa/plugin)
endif()
