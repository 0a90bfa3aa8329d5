redfuzz_library(sim USES ir)
