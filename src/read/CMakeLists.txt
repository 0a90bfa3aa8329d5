redfuzz_library(read USES ir toolchain EXCLUDE /src/read/llvm/)
add_subdirectory(llvm)
