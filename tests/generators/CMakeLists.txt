redfuzz_tests(generators USES generators)
