herdlock_add_layer(diagnosis
    health/alarm.cpp
    health/counter_delta.cpp
    health/examination.cpp
    health/expiry_forecast.cpp
    health/figures.cpp
    health/finding.cpp
    health/finding_text.cpp
    health/health_history.cpp
    health/lock_finding_text.cpp
    health/lock_findings.cpp
    health/node_events.cpp
    health/open_findings.cpp
    health/repair.cpp
    health/server_finding_text.cpp
    health/server_findings.cpp
    locks/finished_lock.cpp
    locks/instance_record.cpp
    locks/lock_families.cpp
    locks/lock_identity.cpp
    locks/lock_index.cpp
    locks/lock_report.cpp
    locks/lock_snapshot.cpp
    locks/reason_text.cpp
    locks/short_leases.cpp
    locks/verdict.cpp)

target_link_libraries(herdlock_diagnosis PUBLIC herdlock_catalog)
