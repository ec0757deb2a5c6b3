pkg_check_modules(herdlock_httplib REQUIRED IMPORTED_TARGET cpp-httplib)

herdlock_add_layer(training
    demo/back_office.cpp
    demo/demo.cpp
    demo/local_origin.cpp
    demo/shop.cpp
    drills/drill.cpp
    drills/incident.cpp
    drills/key_incidents.cpp
    drills/lock_incidents.cpp
    grading/examiner.cpp
    grading/grader.cpp
    grading/scenario.cpp
    grading/test_bed.cpp
    lab/classic_lock.cpp
    lab/experiment.cpp
    lab/frame.cpp
    lab/host.cpp
    lab/lane.cpp
    lab/lane_code.cpp
    lab/latencies.cpp
    lab/lesson.cpp
    lab/machine.cpp
    lab/origin_model.cpp
    lab/recorded_store.cpp
    lab/recording.cpp
    lab/sequence.cpp
    lab/setup.cpp
    servers/loopback.cpp
    servers/private_server.cpp)

target_link_libraries(herdlock_training PUBLIC herdlock_actions PRIVATE PkgConfig::herdlock_httplib)

file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*.toml)
qt_add_resources(herdlock_training lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${lessons})
