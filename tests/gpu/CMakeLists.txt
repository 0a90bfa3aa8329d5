# Stand-ins for the vendors' libraries, which the tests put on the workers' search path.
function(redfuzz_fake_library name file source)
  add_library(fake_${name} MODULE fake/${source})
  set_target_properties(fake_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake/lib64)
  target_compile_options(fake_${name} PRIVATE -O0)
  add_dependencies(gpu_tests fake_${name})
endfunction()

redfuzz_tests(gpu USES judge)
target_compile_definitions(gpu_tests PRIVATE FAKE_ROOT="${CMAKE_CURRENT_BINARY_DIR}/fake")
redfuzz_fake_library(cuda libcuda.so.1 cuda.cpp)
configure_file(fake/ptxas fake/bin/ptxas COPYONLY)

add_executable(gpu_sample EXCLUDE_FROM_ALL sample.cpp)
target_link_libraries(gpu_sample PRIVATE redfuzz_judge)

if(REDFUZZ_HIP_INCLUDE)
  file(STRINGS ${REDFUZZ_HIP_INCLUDE}/hip/hip_version.h major REGEX "define HIP_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" major "${major}")
  redfuzz_fake_library(hip libamdhip64.so.${major} hip.cpp)
  target_include_directories(fake_hip SYSTEM PRIVATE ${REDFUZZ_HIP_INCLUDE})
  target_compile_definitions(fake_hip PRIVATE __HIP_PLATFORM_AMD__)
  target_compile_definitions(gpu_tests PRIVATE REDFUZZ_HAS_HIP)
endif()
