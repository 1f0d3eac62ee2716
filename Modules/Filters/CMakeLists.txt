voxa_add_module(Filters FOLDERS . * DEPENDS VoxaRuntime ITKOptimizersv4 ITKStatistics)
