redfuzz_tests(shrink USES shrink)
