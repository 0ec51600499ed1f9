# `cmake --install` installs the program and the library. The packages, a .deb or Windows' zip, hold the program alone.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hitlab)
set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/hitlab)

# Each library has a file of its own, so that finding one does not need the other's dependencies.
install(TARGETS hitlab_query EXPORT query COMPONENT library INCLUDES DESTINATION ${include_folder})
install(EXPORT query NAMESPACE hitlab:: FILE hitlab-query.cmake DESTINATION ${package_folder} COMPONENT library)
if(HITLAB_CORE)
  install(TARGETS hitlab_core EXPORT core COMPONENT library)
  install(EXPORT core NAMESPACE hitlab:: FILE hitlab-core.cmake DESTINATION ${package_folder} COMPONENT library)
endif()
install(CODE "set(hitlab_include_folder [[${include_folder}]])" COMPONENT library)
install(SCRIPT cmake/PublicHeaders.cmake COMPONENT library)
write_basic_package_version_file(hitlab-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hitlab-config.cmake ${PROJECT_BINARY_DIR}/hitlab-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

if(NOT HITLAB_APP)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
if(CMAKE_BUILD_TYPE STREQUAL Quick)
  install(CODE [[message(WARNING "This build has asserts and is not fully optimised. Use scripts/package, or the preset release.")]])
endif()
set(samples assets/desktop assets/godot_project assets/models assets/rays assets/robots assets/scenes assets/textures assets/unity)
set(CPACK_COMPONENTS_ALL program)
set(CPACK_STRIP_FILES ON)
if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/windows/Package.cmake)
  return()
endif()

# The program looks for its samples in ../share/hitlab.
install(TARGETS hitlab)
install(DIRECTORY ${samples} DESTINATION share/hitlab PATTERN *.ico EXCLUDE PATTERN .hitlab EXCLUDE PATTERN .godot EXCLUDE)
install(FILES assets/desktop/hitlab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/desktop/hitlab.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps)
install(FILES docs/hitlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC PATTERN hitlab.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hitlab authors")
set(CPACK_PACKAGE_DESCRIPTION
  "See what a raycast or a grenade hits, compare what colliders cost, fit the best\n"
  "one and export it to an engine, and measure over a model's surface.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME hitlab)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so cannot be read off the program.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri, fonts-inter")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-wqy-microhei)
include(CPack)
