voxa_add_module(Filtering
  SOURCES FilterDriver.cpp Handoff.cpp ImagePort.cpp Residence.cpp
  DEPENDS VoxaOperations)
