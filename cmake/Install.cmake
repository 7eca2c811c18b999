include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Has the program write `file` with `--generate kind`, and installs that.
function(specimen_install_generated kind file destination)
  set(path ${PROJECT_BINARY_DIR}/${file})
  add_custom_command(OUTPUT ${path} COMMAND specimen --generate ${kind} > ${path} DEPENDS specimen VERBATIM)
  add_custom_target(specimen_${kind} ALL DEPENDS ${path})
  install(FILES ${path} DESTINATION ${destination} ${ARGN})
endfunction()

specimen_install_generated(man specimen.1 ${CMAKE_INSTALL_MANDIR}/man1)
specimen_install_generated(bash specimen.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME specimen)
specimen_install_generated(zsh specimen.zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _specimen)
specimen_install_generated(fish specimen.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# A Z3 from outside the system's folders must still be found after installation.
set_target_properties(specimen specimen_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS specimen)
install(TARGETS specimen_library EXPORT specimen INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/specimen TYPE INCLUDE)
install(DIRECTORY models testcases DESTINATION ${CMAKE_INSTALL_DATADIR}/specimen USE_SOURCE_PERMISSIONS
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

# The library is shared and its headers need only the standard library, so the package has nothing else to find.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/specimen)
install(EXPORT specimen FILE specimenConfig.cmake NAMESPACE specimen:: DESTINATION ${package_folder})
write_basic_package_version_file(specimenConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/specimenConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Specimen authors")
  set(CPACK_PACKAGE_DESCRIPTION
    "Specimen finds one object model for each class of classifying terms, completes
partial object diagrams, explains contradictions, simulates behaviour and
measures test suites by mutation. It reads the files of USE, and Ecore.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS graphviz)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
