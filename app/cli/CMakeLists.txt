find_package(CLI11 REQUIRED)

add_executable(herdlockctl
    activity.cpp
    audit.cpp
    check.cpp
    consent.cpp
    context.cpp
    conventions.cpp
    event_lines.cpp
    fetch.cpp
    grade.cpp
    health.cpp
    interruption.cpp
    invalidate.cpp
    key_report.cpp
    keys.cpp
    lab.cpp
    locks.cpp
    main.cpp
    observation.cpp
    profiles.cpp
    recipes.cpp
    refresh.cpp
    regenerate.cpp
    release.cpp
    restore.cpp
    show.cpp
    terminal.cpp
    timeline.cpp
    verb.cpp
    warm.cpp
    watch.cpp)

set_target_properties(herdlockctl PROPERTIES AUTOMOC OFF UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(herdlockctl PRIVATE HERDLOCK_VERSION="${PROJECT_VERSION}")
target_include_directories(herdlockctl PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(herdlockctl PRIVATE herdlock_training CLI11::CLI11)
herdlock_limit_includes(herdlockctl app/cli)
target_precompile_headers(herdlockctl PRIVATE <CLI/App.hpp> <QJsonObject> <QSqlQuery> <stop_token> <tl/expected.hpp>)
install(TARGETS herdlockctl COMPONENT programs)
