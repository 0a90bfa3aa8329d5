redfuzz_tests(model USES model)
