redfuzz_tests(amd USES judge)
