add_library(dealpinn_base SHARED physics/plate.cc)
target_link_libraries(dealpinn_base PUBLIC dealpinn_common)
if(DEALPINN_NETWORKS_ONLY)
  return()
endif()

# The networks read no text files, so they build without ICU.
file(GLOB_RECURSE base_sources CONFIGURE_DEPENDS base/*.cc)
target_sources(dealpinn_base PRIVATE ${base_sources})
target_link_libraries(dealpinn_base PRIVATE ICU::uc ICU::i18n)

# Shared, because each registry must exist once, and models register themselves when their library is loaded.
file(GLOB_RECURSE fe_sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM fe_sources ${base_sources} ${CMAKE_CURRENT_SOURCE_DIR}/physics/plate.cc)
add_library(dealpinn_fe SHARED ${fe_sources})
target_include_directories(dealpinn_fe SYSTEM PRIVATE ${GMSH_INCLUDE_DIR} ${MUMPS_INCLUDE_DIR})
target_link_libraries(dealpinn_fe PUBLIC dealpinn_base dealpinn_dealii
                                  PRIVATE ${GMSH_LIBRARY} ${MUMPS_LIBRARY} OpenMP::OpenMP_CXX ZLIB::ZLIB)
