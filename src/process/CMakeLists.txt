redfuzz_library(process USES model LINKS Threads::Threads)
