redfuzz_library(report USES model)
