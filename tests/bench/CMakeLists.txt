add_executable(bench_client bare_pass.cpp contender.cpp main.cpp workloads.cpp)
target_include_directories(bench_client PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(bench_client PRIVATE Herdlock::core PkgConfig::herdlock_backends)
set_target_properties(bench_client PROPERTIES AUTOMOC OFF)

if(HERDLOCK_WINDOW)
    add_executable(bench_window
        activity_window.cpp fleet_window.cpp history_window.cpp lab_window.cpp scale_window.cpp window_main.cpp)
    target_link_libraries(bench_window PRIVATE herdlock_ui)
    set_target_properties(bench_window PROPERTIES AUTOMOC OFF)
endif()
