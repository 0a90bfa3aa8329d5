redfuzz_tests(process USES process)
