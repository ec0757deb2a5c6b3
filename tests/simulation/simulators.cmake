# `simulate`, and beside it one `simulate_without_NAME` for each safeguard.
add_library(simulation STATIC simulation/main.cpp simulation/referee.cpp simulation/schedule.cpp simulation/scheduler.cpp)
target_link_libraries(simulation PUBLIC memory_store)
set_target_properties(simulation PROPERTIES AUTOMOC OFF)

# The source takes the place of whatever the library defines by the same names.
function(add_simulator name source)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@source@" @ONLY)
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE simulation)
    target_compile_options(${name} PRIVATE -O0 -w)
    set_target_properties(${name} PROPERTIES
        AUTOMOC OFF UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(library_tests ${name})
endfunction()

function(safeguard name promise file text replacement)
    set(original ${PROJECT_SOURCE_DIR}/core/herdlock/guard/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
    file(READ ${original} source)
    string(REPLACE "${text}" "${replacement}" altered "${source}")
    if(altered STREQUAL source)
        message(FATAL_ERROR "The safeguard ${name} has moved: ${file} no longer holds '${text}'")
    endif()
    # Only the plain build runs them.
    if(NOT HERDLOCK_STRICT AND NOT HERDLOCK_SANITIZE)
        add_simulator(simulate_without_${name} "${altered}")
    endif()
    set(safeguards "${safeguards} ${name}:${promise}" PARENT_SCOPE)
endfunction()

add_simulator(simulate "")
include(simulation/safeguards.cmake)
target_compile_definitions(library_tests PRIVATE SIMULATE="$<TARGET_FILE:simulate>" SAFEGUARDS="${safeguards}")
if(HERDLOCK_STRICT OR HERDLOCK_SANITIZE)
    set_tests_properties(simulation/safeguards_test PROPERTIES DISABLED ON)
endif()
