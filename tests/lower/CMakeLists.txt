redfuzz_tests(lower USES judge shrink)
