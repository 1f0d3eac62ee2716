voxa_add_module(Runtime FOLDERS . threads DEPENDS VoxaCPU VoxaOpenCL ITKCommon)
target_include_directories(VoxaRuntime SYSTEM PUBLIC ${ITK_INCLUDE_DIRS})
