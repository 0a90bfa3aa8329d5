redfuzz_library(toolchain USES model process LINKS ${CMAKE_DL_LIBS})
