voxa_add_module(Filters FOLDERS . * DEPENDS VoxaRuntime ITKStatistics)
