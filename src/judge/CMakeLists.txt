redfuzz_library(judge USES sim oracles generators gpu subjects)
