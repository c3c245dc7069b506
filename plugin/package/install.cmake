# cmake --install and CPack.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dealpinn)

file(RELATIVE_PATH relative_library_directory ${CMAKE_INSTALL_FULL_LIBEXECDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(dealpinn PROPERTIES INSTALL_RPATH $ORIGIN/${relative_library_directory})
install(TARGETS dealpinn DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
file(RELATIVE_PATH relative_binary_directory ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/launcher.sh.in package/dealpinn @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/package/dealpinn TYPE BIN)

install(TARGETS dealpinn_plugin dealpinn_pinn dealpinn_learning dealpinn_fe dealpinn_base dealpinn_common dealpinn_dealii
        EXPORT dealpinnTargets)
install(EXPORT dealpinnTargets NAMESPACE dealpinn:: DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/dealpinnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/dealpinnConfig.cmake.in ${PROJECT_BINARY_DIR}/package/dealpinnConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/dealpinnConfig.cmake ${PROJECT_BINARY_DIR}/dealpinnConfigVersion.cmake
        DESTINATION ${package_dir})

configure_file(${CMAKE_CURRENT_LIST_DIR}/install_headers.cmake.in package/install_headers.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/package/install_headers.cmake)

install(DIRECTORY parameter_files meshes doc DESTINATION ${CMAKE_INSTALL_DATADIR}/dealpinn)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/dealpinn)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Physics-informed neural networks for deal.II")
  set(CPACK_PACKAGE_CONTACT "The dealpinn developers")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdeal.ii-dev, libtorch-dev, libopenblas-dev, libboost-program-options-dev, \
libfmt-dev, libicu-dev, nlohmann-json3-dev, gnuplot-nox | gnuplot, fonts-dejavu-core")
  include(CPack)
endif()
