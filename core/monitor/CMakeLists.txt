find_package(nlohmann_json REQUIRED)

herdlock_add_layer(monitor
    connection/databases.cpp
    engine/cache_monitor.cpp
    engine/cache_snapshot.cpp
    engine/key_sample.cpp
    engine/listening.cpp
    engine/node_event_store.cpp
    engine/paced_task.cpp
    engine/sweep_result.cpp
    engine/watching.cpp
    locks/first_seen_store.cpp
    locks/keyspace_events.cpp
    locks/lock_reader.cpp
    locks/lock_sampler.cpp
    locks/lock_sweep.cpp
    locks/lock_tracker.cpp
    locks/lock_watches.cpp
    queries/convention_draft.cpp
    queries/family_sample.cpp
    queries/key_scan.cpp
    queries/live_matches.cpp
    queries/selected_keys.cpp
    reports/fleet_report.cpp
    reports/health_report.cpp
    reports/lock_json.cpp
    reports/prometheus.cpp
    session/session.cpp
    session/watch_list.cpp)

target_link_libraries(herdlock_monitor PUBLIC herdlock_diagnosis PRIVATE nlohmann_json::nlohmann_json)
