add_subdirectory(preset)
