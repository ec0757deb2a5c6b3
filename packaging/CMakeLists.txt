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
