redfuzz_library(generators USES model lower)
