redfuzz_library(emit USES ir)
