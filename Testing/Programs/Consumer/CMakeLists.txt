# An application that uses Voxa, in each of the ways that docs/adopting.md gives.
cmake_minimum_required(VERSION 3.21)
project(Consumer CXX)

if(VOXA_SOURCE)
  add_subdirectory(${VOXA_SOURCE} voxa)
elseif(VOXA_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Voxa GIT_REPOSITORY ${VOXA_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Voxa)
else()
  find_package(Voxa 0.1 REQUIRED)
endif()

add_executable(consumer Consumer.cpp)
target_link_libraries(consumer PRIVATE Voxa::Voxa)
