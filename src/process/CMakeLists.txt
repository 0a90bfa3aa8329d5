redfuzz_library(process USES model)
