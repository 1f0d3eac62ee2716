file(GLOB operations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/src src/operations/*.cpp)
voxa_add_module(Operations
  SOURCES ApplicationThreads.cpp Backend.cpp Choice.cpp Costs.cpp DeviceRun.cpp DeviceTurn.cpp Executor.cpp Operation.cpp
          PassRunner.cpp Slabs.cpp ${operations}
  DEPENDS VoxaCPU VoxaOpenCL ITKCommon)
target_include_directories(VoxaOperations SYSTEM PUBLIC ${ITK_INCLUDE_DIRS})
