find_package(GTest REQUIRED)
include(GoogleTest)

set(DEALPINN_TEST_FILTER "." CACHE STRING "Build only the test files whose paths match this regular expression")

function(add_test_program name)
  set(sources ${ARGN})
  list(FILTER sources INCLUDE REGEX "^(cases|main)\\.cc$|${DEALPINN_TEST_FILTER}")
  if(NOT sources)
    list(GET ARGN 0 sources)
  endif()
  add_executable(${name} ${sources})
  target_compile_definitions(${name} PRIVATE DEALPINN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE GTest::gmock)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES)
  configure_file(test_properties.cmake.in ${name}_properties.cmake @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}_properties.cmake)
endfunction()

file(GLOB learning_sources CONFIGURE_DEPENDS learning/*.cc)
add_test_program(learning_tests ${learning_sources})
# The LibTorch in the wheel of PyTorch 2.11 exports a std::filesystem that crashes, so the real one comes first.
target_link_libraries(learning_tests PRIVATE dealpinn_learning stdc++ torch GTest::gtest_main)
add_executable(device_benchmarks benchmarks/devices.cc)
target_link_libraries(device_benchmarks PRIVATE dealpinn_learning)
add_executable(paper_surrogate_benchmark benchmarks/paper_surrogate.cc)
target_link_libraries(paper_surrogate_benchmark PRIVATE dealpinn_learning stdc++)
if(DEALPINN_NETWORKS_ONLY)
  return()
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS fe_reference/*.cc pinn/*.cc plugin/*.cc)
add_test_program(library_tests cases.cc main.cc ${library_sources})
target_link_libraries(library_tests PRIVATE dealpinn_plugin)

find_program(MPIEXEC_EXECUTABLE mpiexec REQUIRED)
find_program(DEALPINN_PYTHON python3 HINTS /usr/bin DOC "A Python with meshio, which checks the .vtu files")
file(GLOB program_sources CONFIGURE_DEPENDS program/*.cc)
add_test_program(program_tests ${program_sources})
target_compile_options(program_tests PRIVATE -O0) # they compute nothing, and compile faster
add_library(library_mocks MODULE library_mocks.cc)
target_compile_options(library_mocks PRIVATE -fno-sanitize=all) # the launcher's shell and mpirun load it too
target_link_options(library_mocks PRIVATE -fno-sanitize=all)
target_include_directories(library_mocks SYSTEM PRIVATE ${MUMPS_INCLUDE_DIR})
target_link_libraries(library_mocks PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
add_dependencies(program_tests dealpinn library_mocks)
target_compile_definitions(program_tests PRIVATE DEALPINN_PROGRAM="${PROJECT_BINARY_DIR}/dealpinn"
                                                 DEALPINN_MOCKS="$<TARGET_FILE:library_mocks>"
                                                 DEALPINN_PYTHON="${DEALPINN_PYTHON}"
                                                 DEALPINN_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                                 DEALPINN_MPIEXEC="${MPIEXEC_EXECUTABLE} -n")
target_link_libraries(program_tests PRIVATE dealpinn_base nlohmann_json::nlohmann_json GTest::gtest_main)

# The tests build the examples against the installed package. This only tells clang-tidy how.
file(GLOB examples ${PROJECT_SOURCE_DIR}/doc/examples/*/*.cc)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE dealpinn::dealpinn)

foreach(name accuracy api api_cases reference)
  add_executable(${name}_benchmark benchmarks/${name}.cc)
  target_link_libraries(${name}_benchmark PRIVATE dealpinn_plugin)
  target_compile_definitions(${name}_benchmark PRIVATE DEALPINN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()

find_package(benchmark REQUIRED)
add_executable(step_benchmarks benchmarks/steps.cc)
target_compile_definitions(step_benchmarks PRIVATE DEALPINN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(step_benchmarks PRIVATE dealpinn_plugin benchmark::benchmark openblas)
