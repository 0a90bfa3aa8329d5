redfuzz_library(toolchain USES model process)
