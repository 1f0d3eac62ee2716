voxa_add_module(Filtering
  SOURCES Factory.cpp FilterDriver.cpp Handoff.cpp ImagePort.cpp ItkTransforms.cpp Looping.cpp Residence.cpp
  DEPENDS VoxaOperations)
target_precompile_headers(VoxaFiltering PRIVATE <itkImage.h> <itkProcessObject.h>)
add_subdirectory(Overrides)
