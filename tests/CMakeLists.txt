find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

add_library(memory_store STATIC support/memory_store.cpp)
target_include_directories(memory_store PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(memory_store PUBLIC Herdlock::core)

# Most of the time to compile a test goes on the headers, so each target reads them once.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(herdlock_test_support STATIC support/proxy.cpp support/test_cache.cpp support/test_case.cpp)
target_link_libraries(herdlock_test_support PUBLIC herdlock_ops memory_store Qt6::Test)

# One program for a folder, and one test for each NAME_test.cpp in it.
function(herdlock_add_tests folder)
    set(program ${folder}_tests)
    file(GLOB cases CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    add_executable(${program} ${cases} ${ARGN})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${program} PRIVATE herdlock_test_support)
    # Optimising the tests' own code would only slow the build.
    target_compile_options(${program} PRIVATE -O0)
    foreach(case IN LISTS cases)
        get_filename_component(name ${case} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${program} ${name})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 300)
    endforeach()
endfunction()

herdlock_add_tests(unit support/console_main.cpp fuzz/parsers.cpp)
target_link_libraries(unit_tests PRIVATE rapidcheck)

add_subdirectory(fuzz)

herdlock_add_tests(contract support/console_main.cpp)

herdlock_add_tests(guard support/console_main.cpp)

herdlock_add_tests(integration support/console_main.cpp)
target_compile_definitions(integration_tests PRIVATE
    CLASSIC_PHP="${CMAKE_CURRENT_SOURCE_DIR}/support/classic.php" FORMATS_PHP="${CMAKE_CURRENT_SOURCE_DIR}/support/formats.php")
target_link_libraries(integration_tests PRIVATE Qt6::Network)

herdlock_add_tests(lab support/console_main.cpp)
# It has thousands of clients, which would starve another test.
set_tests_properties(lab/lessons_test PROPERTIES RUN_SERIAL ON)

foreach(folder cli faults)
    herdlock_add_tests(${folder} support/console_main.cpp)
    target_compile_definitions(${folder}_tests PRIVATE HERDLOCKCTL="$<TARGET_FILE:herdlockctl>")
    add_dependencies(${folder}_tests herdlockctl)
endforeach()

herdlock_add_tests(manual support/console_main.cpp)
target_compile_definitions(manual_tests PRIVATE
    CMAKE="${CMAKE_COMMAND}" SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")

herdlock_add_tests(simulation support/console_main.cpp)
include(simulation/simulators.cmake)

if(HERDLOCK_WINDOW)
    herdlock_add_tests(ui ui/window_driver.cpp ui/window_main.cpp)
    target_link_libraries(ui_tests PRIVATE herdlock_ui)
    target_compile_definitions(ui_tests PRIVATE HERDLOCK_WINDOW="$<TARGET_FILE:herdlock>")
    add_dependencies(ui_tests herdlock)
endif()
