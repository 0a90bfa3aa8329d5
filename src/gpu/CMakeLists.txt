redfuzz_library(gpu USES ir emit process toolchain LINKS Threads::Threads)

# Only the headers: HIP's runtime is loaded at run time.
find_path(REDFUZZ_HIP_INCLUDE hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(REDFUZZ_HIP_INCLUDE)
  target_include_directories(redfuzz_gpu SYSTEM PRIVATE ${REDFUZZ_HIP_INCLUDE})
  target_compile_definitions(redfuzz_gpu PRIVATE REDFUZZ_HAS_HIP __HIP_PLATFORM_AMD__)
endif()
