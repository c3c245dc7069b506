file(GLOB_RECURSE plugin_sources CONFIGURE_DEPENDS *.cc)
list(FILTER plugin_sources EXCLUDE REGEX "/main\\.cc$")
add_library(dealpinn_plugin SHARED ${plugin_sources})
add_library(dealpinn::dealpinn ALIAS dealpinn_plugin)
set_target_properties(dealpinn_plugin PROPERTIES EXPORT_NAME dealpinn)
target_include_directories(dealpinn_plugin PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(dealpinn_plugin PUBLIC DEALPINN_VERSION="${PROJECT_VERSION}")
target_link_libraries(dealpinn_plugin PUBLIC dealpinn_pinn nlohmann_json::nlohmann_json
                                      PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB)

add_executable(dealpinn main.cc)
set_target_properties(dealpinn PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec
                                          LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/launcher.sh)
target_link_libraries(dealpinn PRIVATE dealpinn_plugin Boost::program_options)
set(relative_binary_directory libexec)
configure_file(package/launcher.sh.in launcher.sh @ONLY)
add_custom_command(TARGET dealpinn POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy launcher.sh ${PROJECT_BINARY_DIR}/dealpinn
                   VERBATIM)
