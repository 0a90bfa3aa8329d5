redfuzz_library(read USES ir emit toolchain EXCLUDE /src/read/llvm/)
add_subdirectory(llvm)
