redfuzz_library(faults USES lower emit)
