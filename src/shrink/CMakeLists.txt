redfuzz_library(shrink USES generators)
