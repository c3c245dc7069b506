cmake_minimum_required(VERSION 3.21)
project(dealpinn VERSION 0.1.0 LANGUAGES C CXX)

option(DEALPINN_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DEALPINN_WARNINGS_AS_ERRORS "Fail on the compiler's warnings" OFF)
option(DEALPINN_NETWORKS_ONLY "Build only the parts that need no deal.II" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_path(XSIMD_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED) # Debian's CMake package of it also wants xtl
find_package(Torch REQUIRED)
if(TORCH_CXX_FLAGS MATCHES "CXX11_ABI=0")
  message(FATAL_ERROR "This LibTorch has the old C++ ABI and can't be linked with deal.II. Use a cxx11-abi build.")
endif()

# What all of our targets share.
add_library(dealpinn_common INTERFACE)
target_include_directories(dealpinn_common INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(dealpinn_common INTERFACE $<IF:$<VERSION_LESS:${Torch_VERSION},2.1>,cxx_std_17,cxx_std_20>)
target_compile_options(dealpinn_common INTERFACE -Wall -Wextra -Wpedantic -Wshadow
                                                 $<$<BOOL:${DEALPINN_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(dealpinn_common INTERFACE Boost::headers fmt::fmt)

if(NOT DEALPINN_NETWORKS_ONLY)
  find_package(deal.II 9.4 REQUIRED HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
  if(NOT (DEAL_II_WITH_MPI AND DEAL_II_WITH_P4EST AND DEAL_II_WITH_TRILINOS AND DEAL_II_WITH_MUPARSER))
    message(FATAL_ERROR "dealpinn needs a deal.II with MPI, p4est, Trilinos and muParser.")
  endif()
  find_package(muparser REQUIRED)

  # deal_ii_setup_target would also impose deal.II's warnings, debug symbols and C++ standard.
  add_library(dealpinn_sacado INTERFACE)
  target_include_directories(dealpinn_sacado SYSTEM INTERFACE ${DEAL_II_INCLUDE_DIRS})
  add_library(dealpinn_dealii INTERFACE)
  target_compile_definitions(dealpinn_dealii INTERFACE ${DEAL_II_USER_DEFINITIONS})
  target_link_libraries(dealpinn_dealii INTERFACE dealpinn_sacado ${DEAL_II_TARGET_RELEASE})

  add_subdirectory(fe_reference)
endif()
add_subdirectory(pinn)
if(NOT DEALPINN_NETWORKS_ONLY)
  add_subdirectory(plugin)
endif()
if(DEALPINN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
