redfuzz_library(gpu USES ir emit process toolchain)
