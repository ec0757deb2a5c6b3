find_library(HERDLOCK_LIBCSV csv REQUIRED)

herdlock_add_layer(actions
    audit/audit_log.cpp
    audit/audited_write.cpp
    audit/obstacle.cpp
    audit/outcome.cpp
    audit/released_keys.cpp
    invalidate/invalidate.cpp
    key_lists/json_list.cpp
    key_lists/key_collector.cpp
    key_lists/key_list.cpp
    key_lists/line_list.cpp
    key_lists/list_loader.cpp
    key_lists/row_reader.cpp
    key_lists/sitemap.cpp
    key_lists/table_list.cpp
    regenerate/builder.cpp
    regenerate/fetch.cpp
    regenerate/format_guard.cpp
    regenerate/lock_site.cpp
    regenerate/rebuild.cpp
    regenerate/regenerate.cpp
    regenerate/trial.cpp
    regenerate/ttl_choice.cpp
    release/named_locks.cpp
    release/release.cpp
    release/restore.cpp
    timeline/timeline.cpp
    warming/keep_warm.cpp
    warming/pacer.cpp
    warming/plan_sampling.cpp
    warming/read_back.cpp
    warming/schedule.cpp
    warming/warm.cpp
    warming/warm_forecast.cpp
    warming/warm_plan.cpp
    warming/warm_run.cpp)

target_link_libraries(herdlock_actions PUBLIC herdlock_monitor PRIVATE ${HERDLOCK_LIBCSV})
