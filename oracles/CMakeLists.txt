redfuzz_library(oracles USES ir)
