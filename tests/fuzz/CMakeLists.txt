add_library(fuzz_entry OBJECT main.cpp)
target_include_directories(fuzz_entry PUBLIC ${PROJECT_SOURCE_DIR})
set_target_properties(fuzz_entry PROPERTIES AUTOMOC OFF)

# Only Clang has libFuzzer. With another compiler its entry is still compiled, for the lint.
if(HERDLOCK_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_parsers parsers.cpp)
    target_link_libraries(fuzz_parsers PRIVATE fuzz_entry herdlock_training)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
