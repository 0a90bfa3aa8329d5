redfuzz_tests(subjects USES subjects judge)
add_dependencies(subjects_tests cub_adapter mlir_adapter)
