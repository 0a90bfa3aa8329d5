redfuzz_tests(sim USES judge)
