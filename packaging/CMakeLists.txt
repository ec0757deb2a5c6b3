include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Herdlock)
install(TARGETS herdlock_core EXPORT HerdlockTargets ARCHIVE FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT HerdlockTargets NAMESPACE Herdlock:: DESTINATION ${package_dir})
# A program written against one release works with every later one.
write_basic_package_version_file(HerdlockConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/HerdlockConfig.cmake cmake/HerdlockDependencies.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/HerdlockConfigVersion.cmake
        DESTINATION ${package_dir})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
if(HERDLOCK_TOOLS)
    install(FILES completion.bash DESTINATION ${completions} RENAME herdlockctl)
    install(DIRECTORY grafana prometheus DESTINATION ${CMAKE_INSTALL_DATADIR}/herdlock)
endif()
if(HERDLOCK_WINDOW)
    install(FILES completion.bash DESTINATION ${completions} RENAME herdlock)
    install(FILES desktop/org.herdlock.Herdlock.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/org.herdlock.Herdlock.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
    install(FILES ../resources/icons/herdlock.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()
