include("${CMAKE_CURRENT_LIST_DIR}/HerdlockDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HerdlockTargets.cmake")
