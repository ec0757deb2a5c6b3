find_library(HERDLOCK_LIBCSV csv REQUIRED)

herdlock_add_layer(actions
    audit/audit_log.cpp
    audit/audited_write.cpp
    audit/outcome.cpp
    audit/released_keys.cpp
    invalidate/invalidate.cpp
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
    warming/key_column.cpp
    warming/key_list.cpp
    warming/pacer.cpp
    warming/plan_sampling.cpp
    warming/schedule.cpp
    warming/warm.cpp
    warming/warm_plan.cpp
    warming/warm_run.cpp)

target_link_libraries(herdlock_actions PUBLIC herdlock_monitor PRIVATE ${HERDLOCK_LIBCSV})
