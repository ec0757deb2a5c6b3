find_package(nlohmann_json REQUIRED)
pkg_check_modules(herdlock_httplib REQUIRED IMPORTED_TARGET cpp-httplib)

herdlock_add_layer(monitor
    alerts/alert.cpp
    alerts/alert_file.cpp
    alerts/alerter.cpp
    alerts/chat_text.cpp
    alerts/outbox.cpp
    alerts/webhook.cpp
    connection/databases.cpp
    engine/activity_stream.cpp
    engine/cache_monitor.cpp
    engine/cache_snapshot.cpp
    engine/hearing.cpp
    engine/key_sample.cpp
    engine/listening.cpp
    engine/node_event_store.cpp
    engine/notification_listening.cpp
    engine/paced_task.cpp
    engine/recorder.cpp
    engine/sweep_result.cpp
    engine/sweep_schedule.cpp
    engine/watching.cpp
    history/episode_table.cpp
    history/figure_tables.cpp
    history/history.cpp
    history/history_event.cpp
    history/history_store.cpp
    history/lock_table.cpp
    history/remote_history.cpp
    locks/first_seen_store.cpp
    locks/idle_times.cpp
    locks/keyspace_events.cpp
    locks/lock_contention.cpp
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
    reports/metrics.cpp
    reports/prometheus.cpp
    session/session.cpp
    session/watch_list.cpp
    watcher/hold_histograms.cpp
    watcher/watch_server.cpp
    watcher/watcher.cpp)

target_link_libraries(herdlock_monitor PUBLIC herdlock_diagnosis PRIVATE nlohmann_json::nlohmann_json PkgConfig::herdlock_httplib)
