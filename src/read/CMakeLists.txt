redfuzz_library(read USES ir toolchain)
