add_executable(bench_client contender.cpp main.cpp workloads.cpp)
target_include_directories(bench_client PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(bench_client PRIVATE Herdlock::core PkgConfig::herdlock_backends)
set_target_properties(bench_client PROPERTIES AUTOMOC OFF)
