find_package(Qt6Keychain REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(herdlock_ops STATIC
    actions/audited_write.cpp
    actions/fetch.cpp
    actions/invalidate.cpp
    actions/outcome.cpp
    actions/regenerate.cpp
    actions/release.cpp
    audit/audit_log.cpp
    display.cpp
    files/database.cpp
    files/home.cpp
    files/toml_file.cpp
    keys/key_order.cpp
    keys/key_scan.cpp
    keys/key_table.cpp
    locks/convention.cpp
    locks/lock_history.cpp
    locks/lock_report.cpp
    locks/lock_tracker.cpp
    locks/sightings.cpp
    locks/verdict.cpp
    process/process_group.cpp
    process/run_command.cpp
    profiles/keychain.cpp
    profiles/profile_store.cpp
    recipes/command_source.cpp
    recipes/key_pattern.cpp
    recipes/recipe.cpp
    recipes/recipe_book.cpp
    sandbox/demo.cpp
    sandbox/private_server.cpp
    sandbox/shop.cpp
    session.cpp
    values/encoding.cpp
    values/preview.cpp
    values/value_format.cpp)

set_target_properties(herdlock_ops PROPERTIES AUTOMOC OFF)
target_link_libraries(herdlock_ops
    PUBLIC Herdlock::core Qt6::Core Qt6::Sql
    PRIVATE Qt6Keychain::Qt6Keychain tomlplusplus::tomlplusplus)
target_precompile_headers(herdlock_ops PRIVATE
    <QDateTime> <QObject> <QRegularExpression> <QVariant> <mutex> <stop_token> <tl/expected.hpp>)
