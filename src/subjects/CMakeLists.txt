redfuzz_library(subjects USES emit faults read process toolchain)
