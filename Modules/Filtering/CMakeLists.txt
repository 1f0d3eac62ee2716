voxa_add_module(Filtering
  SOURCES Factory.cpp FilterDriver.cpp Handoff.cpp ImagePort.cpp ItkTransforms.cpp Looping.cpp Residence.cpp
  DEPENDS VoxaOperations)
add_subdirectory(Overrides)
