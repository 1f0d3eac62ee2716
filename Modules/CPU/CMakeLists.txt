voxa_add_module(CPU
  SOURCES CpuBackend.cpp Pointwise.cpp Recursion.cpp Rows.cpp SeparableWindow.cpp Stencil.cpp Tiles.cpp
  DEPENDS VoxaCore hwy::hwy)
if(NOT MSVC)
  # The conversion loops only vectorise if comparisons are known not to trap.
  target_compile_options(VoxaCPU PRIVATE -fno-trapping-math $<$<NOT:$<CONFIG:Debug>>:-O3>)
endif()
