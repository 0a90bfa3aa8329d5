find_package(rapidcheck REQUIRED)
redfuzz_library(generators USES model lower LINKS rapidcheck)
