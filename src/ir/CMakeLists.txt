redfuzz_library(ir USES model)
