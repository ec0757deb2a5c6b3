find_package(nlohmann_json REQUIRED)
find_package(Qt6Keychain REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(HERDLOCK_LIBCSV csv REQUIRED)
# Qt Sql cannot interrupt a query, so the libraries under its drivers are asked to.
pkg_check_modules(herdlock_ops_libraries REQUIRED IMPORTED_TARGET cpp-httplib libcurl>=7.85 libpq sqlite3 zlib)

add_library(herdlock_ops STATIC
    actions/audited_write.cpp
    actions/builder.cpp
    actions/fetch.cpp
    actions/format_guard.cpp
    actions/invalidate.cpp
    actions/keep_warm.cpp
    actions/lock_site.cpp
    actions/named_locks.cpp
    actions/outcome.cpp
    actions/rebuild.cpp
    actions/regenerate.cpp
    actions/release.cpp
    actions/restore.cpp
    actions/trial.cpp
    actions/ttl_choice.cpp
    actions/warm.cpp
    audit/audit_log.cpp
    audit/released_keys.cpp
    conventions/convention.cpp
    conventions/convention_book.cpp
    conventions/convention_draft.cpp
    conventions/convention_file.cpp
    conventions/lock_clues.cpp
    conventions/lock_identity.cpp
    conventions/lock_kind.cpp
    conventions/lock_names.cpp
    conventions/masks.cpp
    databases.cpp
    display.cpp
    engine/cache_monitor.cpp
    engine/paced_task.cpp
    files/database.cpp
    files/export.cpp
    files/home.cpp
    files/permissions.cpp
    files/save_file.cpp
    files/toml_file.cpp
    files/toml_folder.cpp
    files/toml_writer.cpp
    health/alarm.cpp
    health/examination.cpp
    health/expiry_forecast.cpp
    health/figures.cpp
    health/finding.cpp
    health/finding_text.cpp
    health/flow.cpp
    health/health_history.cpp
    health/key_sample.cpp
    health/lock_finding_text.cpp
    health/lock_findings.cpp
    health/repair.cpp
    health/survey.cpp
    json_values.cpp
    keys/family_sample.cpp
    keys/key_census.cpp
    keys/key_families.cpp
    keys/key_order.cpp
    keys/key_range.cpp
    keys/key_scan.cpp
    keys/key_table.cpp
    keys/selected_keys.cpp
    keys/usual_ttl.cpp
    keys/watch_list.cpp
    keys/watching.cpp
    lab/classic_lock.cpp
    lab/drill.cpp
    lab/experiment.cpp
    lab/frame.cpp
    lab/host.cpp
    lab/lane.cpp
    lab/latencies.cpp
    lab/lesson.cpp
    lab/machine.cpp
    lab/origin_model.cpp
    lab/setup.cpp
    locks/finished_lock.cpp
    locks/hearsay.cpp
    locks/instance_record.cpp
    locks/lock_families.cpp
    locks/lock_index.cpp
    locks/lock_reader.cpp
    locks/lock_report.cpp
    locks/lock_sampler.cpp
    locks/lock_snapshot.cpp
    locks/lock_sweep.cpp
    locks/lock_tracker.cpp
    locks/lock_watches.cpp
    locks/reason_text.cpp
    locks/short_leases.cpp
    locks/sightings.cpp
    locks/verdict.cpp
    process/command_line.cpp
    process/process_group.cpp
    process/run_command.cpp
    profiles/cache_id.cpp
    profiles/keychain.cpp
    profiles/profile_store.cpp
    recipes/key_pattern.cpp
    recipes/live_matches.cpp
    recipes/recipe.cpp
    recipes/recipe_book.cpp
    recipes/recipe_file.cpp
    reports/health_report.cpp
    reports/lock_json.cpp
    reports/prometheus.cpp
    sandbox/back_office.cpp
    sandbox/demo.cpp
    sandbox/local_origin.cpp
    sandbox/loopback.cpp
    sandbox/private_server.cpp
    sandbox/shop.cpp
    session.cpp
    sources/address.cpp
    sources/blanks.cpp
    sources/command_arguments.cpp
    sources/command_origin.cpp
    sources/http_client.cpp
    sources/http_origin.cpp
    sources/origin.cpp
    sources/output_check.cpp
    sources/secrets.cpp
    sources/source.cpp
    sources/sql_cell.cpp
    sources/sql_connection.cpp
    sources/sql_origin.cpp
    sources/sql_statement.cpp
    sources/sqlite_binding.cpp
    values/encoding.cpp
    values/format.cpp
    values/json.cpp
    values/line_diff.cpp
    values/php_text.cpp
    values/preview.cpp
    values/unpack.cpp
    values/unwrap.cpp
    values/value_format.cpp
    warming/key_column.cpp
    warming/key_list.cpp
    warming/pacer.cpp
    warming/plan_sampling.cpp
    warming/schedule.cpp
    warming/warm_plan.cpp
    warming/warm_run.cpp)

file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*/*.toml)
qt_add_resources(herdlock_ops shipped PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shipped})

set_target_properties(herdlock_ops PROPERTIES AUTOMOC OFF)
target_link_libraries(herdlock_ops
    PUBLIC Herdlock::core Qt6::Core Qt6::Sql
    PRIVATE ${HERDLOCK_LIBCSV} nlohmann_json::nlohmann_json PkgConfig::herdlock_ops_libraries
        Qt6Keychain::Qt6Keychain tomlplusplus::tomlplusplus)
target_precompile_headers(herdlock_ops PRIVATE
    <QDateTime> <QObject> <QRegularExpression> <QSqlQuery> <mutex> <stop_token> <tl/expected.hpp>)
