# An application that uses Voxa, in each of the ways that docs/adopting.md gives.
cmake_minimum_required(VERSION 3.21)
project(Consumer CXX)

if(VOXA_SOURCE)
  add_subdirectory(${VOXA_SOURCE} voxa)
elseif(VOXA_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Voxa GIT_REPOSITORY ${VOXA_REPOSITORY} GIT_TAG ${VOXA_TAG})
  FetchContent_MakeAvailable(Voxa)
else()
  find_package(Voxa 0.1 REQUIRED)
endif()

add_executable(consumer Consumer.cpp)
target_link_libraries(consumer PRIVATE Voxa::Voxa)
if(CONSUMER_USES_OVERRIDES)
  target_link_libraries(consumer PRIVATE Voxa::Overrides)
  target_compile_definitions(consumer PRIVATE CONSUMER_USES_OVERRIDES)
endif()
# An application that links Voxa statically ships the helper beside itself.
get_target_property(kind Voxa::Voxa TYPE)
if(kind STREQUAL STATIC_LIBRARY AND TARGET Voxa::Helper)
  add_custom_command(TARGET consumer POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:Voxa::Helper> $<TARGET_FILE_DIR:consumer>)
endif()
