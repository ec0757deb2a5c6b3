find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

add_library(memory_store STATIC support/memory_store.cpp)
target_include_directories(memory_store PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(memory_store PUBLIC Herdlock::core)

# Most of the time to compile a test goes on the headers, so each target reads them once.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(herdlock_test_support STATIC
    support/deployment.cpp support/proxy.cpp support/test_cache.cpp support/test_case.cpp)
target_link_libraries(herdlock_test_support PUBLIC herdlock_training memory_store Qt6::Test rapidcheck)
target_compile_definitions(herdlock_test_support PUBLIC
    CMAKE="${CMAKE_COMMAND}" SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
    HERDLOCKCTL="$<TARGET_FILE:herdlockctl>")
# Optimising the tests' own code would only slow the build.
target_compile_options(herdlock_test_support PUBLIC -O0)

# One test for each NAME_test.cpp in these folders, all in one program.
function(herdlock_add_tests program)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FOLDERS;SOURCES")
    add_executable(${program} ${given_SOURCES})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${program} PRIVATE herdlock_test_support)
    foreach(folder IN LISTS given_FOLDERS)
        file(GLOB cases CONFIGURE_DEPENDS ${folder}/*_test.cpp)
        target_sources(${program} PRIVATE ${cases})
        foreach(case IN LISTS cases)
            get_filename_component(name ${case} NAME_WE)
            add_test(NAME ${folder}/${name} COMMAND ${program} ${name})
            # On a crowded machine, the test that builds the library takes over five minutes.
            set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 900 ENVIRONMENT QTEST_FUNCTION_TIMEOUT=900000)
        endforeach()
    endforeach()
endfunction()

herdlock_add_tests(library_tests FOLDERS contract faults guard simulation SOURCES support/console_main.cpp)
add_dependencies(library_tests herdlockctl)
include(simulation/simulators.cmake)

herdlock_add_tests(tool_tests
    FOLDERS activity alerts audit cli connecting conventions engine files fuzz grading health history keys lab layers library
        locks manual profiles recipes regenerate release servers sources upgrade values warming
    SOURCES support/console_main.cpp fuzz/parsers.cpp)
add_dependencies(tool_tests herdlockctl)
# They have so many clients that they would starve another test.
set_tests_properties(lab/lessons_test grading/grade_test PROPERTIES RUN_SERIAL ON)

add_subdirectory(fuzz)

if(HERDLOCK_WINDOW)
    herdlock_add_tests(ui_tests FOLDERS ui SOURCES ui/screenshots.cpp ui/view_check.cpp ui/window_driver.cpp ui/window_main.cpp)
    target_link_libraries(ui_tests PRIVATE herdlock_ui)
    target_compile_definitions(ui_tests PRIVATE HERDLOCK_WINDOW="$<TARGET_FILE:herdlock>")
    add_dependencies(ui_tests herdlock)
    add_dependencies(tool_tests herdlock)
else()
    set_tests_properties(manual/commands_test PROPERTIES DISABLED ON)
endif()
