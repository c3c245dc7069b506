set(full_optimisation $<$<NOT:$<CONFIG:Debug,Sanitize>>:-O3>)

# The networks and their training need only LibTorch.
file(GLOB_RECURSE learning_sources CONFIGURE_DEPENDS network/*.cc surrogate/*.cc training/*.cc)
file(GLOB_RECURSE pinn_sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM pinn_sources ${learning_sources})
list(FILTER learning_sources EXCLUDE REGEX "/simd_kernels\\.cc$")
add_library(dealpinn_learning SHARED ${learning_sources})
target_compile_options(dealpinn_learning PRIVATE ${full_optimisation})
target_link_libraries(dealpinn_learning PUBLIC dealpinn_base nlohmann_json::nlohmann_json PRIVATE torch OpenMP::OpenMP_CXX)

function(add_kernels instruction_set)
  add_library(dealpinn_${instruction_set} OBJECT network/simd_kernels.cc)
  set_target_properties(dealpinn_${instruction_set} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(dealpinn_${instruction_set} PRIVATE DEALPINN_INSTRUCTION_SET=${instruction_set})
  target_compile_options(dealpinn_${instruction_set} PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_include_directories(dealpinn_${instruction_set} SYSTEM PRIVATE ${XSIMD_INCLUDE_DIR})
  target_link_libraries(dealpinn_${instruction_set} PRIVATE dealpinn_common)
  target_link_libraries(dealpinn_learning PRIVATE dealpinn_${instruction_set})
endfunction()
add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -mavx2 -mfma)
  # GCC 12 warns about its own AVX-512 header (its bug 105593).
  add_kernels(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mfma
              "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")
endif()

if(DEALPINN_NETWORKS_ONLY)
  return()
endif()
add_library(dealpinn_pinn SHARED ${pinn_sources})
list(FILTER pinn_sources INCLUDE REGEX "/flow/interior[^/]*$") # the PDE residuals at each collocation point
set_source_files_properties(${pinn_sources} PROPERTIES COMPILE_OPTIONS ${full_optimisation})
target_link_libraries(dealpinn_pinn PUBLIC dealpinn_fe dealpinn_learning)
