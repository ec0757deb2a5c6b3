# Fails the build of a target that includes a header of the project from anywhere but its own folder, which is
# `prefix` in an #include, and the folders of the targets that it links.
function(herdlock_limit_includes target prefix)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL herdlock_add_include_check ${target} ${prefix})")
endfunction()

# Runs at the end of the target's CMakeLists.txt, when its links are known.
function(herdlock_add_include_check target prefix)
    set(allowed ${prefix} herdlock)
    get_target_property(links ${target} LINK_LIBRARIES)
    foreach(link IN LISTS links)
        if(TARGET ${link})
            get_property(theirs TARGET ${link} PROPERTY HERDLOCK_INCLUDES)
            list(APPEND allowed ${theirs})
        endif()
    endforeach()
    set_property(TARGET ${target} PROPERTY HERDLOCK_INCLUDES ${allowed})
    list(JOIN allowed "," allowed)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp *.h)
    add_custom_command(OUTPUT includes.checked DEPENDS ${files} VERBATIM
        COMMAND ${CMAKE_COMMAND} -D folder=${CMAKE_CURRENT_SOURCE_DIR} -D allowed=${allowed}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch includes.checked)
    target_sources(${target} PRIVATE includes.checked)
endfunction()

function(herdlock_add_layer name)
    add_library(herdlock_${name} STATIC ${ARGN})
    set_target_properties(herdlock_${name} PROPERTIES AUTOMOC OFF)
    target_precompile_headers(herdlock_${name} PRIVATE
        <QDateTime> <QObject> <QRegularExpression> <QSqlQuery> <mutex> <stop_token> <tl/expected.hpp>)
    herdlock_limit_includes(herdlock_${name} ${name})
endfunction()
