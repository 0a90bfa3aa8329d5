redfuzz_tests(oracles USES oracles generators)
