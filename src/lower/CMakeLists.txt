redfuzz_library(lower USES ir)
