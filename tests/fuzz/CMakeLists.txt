add_executable(fuzz_read fuzz_read.cpp)
target_link_libraries(fuzz_read PRIVATE specimen_formats specimen_warnings)
target_link_options(fuzz_read PRIVATE -fsanitize=fuzzer)
target_compile_definitions(fuzz_read PRIVATE SPECIMEN_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
