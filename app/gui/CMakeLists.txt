add_executable(herdlock main.cpp)
target_compile_definitions(herdlock PRIVATE HERDLOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(herdlock PRIVATE herdlock_ui)
install(TARGETS herdlock COMPONENT programs)
