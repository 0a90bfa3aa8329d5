# Through the header that the package gives its users.
redfuzz_tests(corpus USES faults)
target_include_directories(corpus_tests PRIVATE ${PROJECT_SOURCE_DIR}/cmake/package/include)
target_compile_definitions(corpus_tests PRIVATE
  REDFUZZ_PROGRAM="$<TARGET_FILE:redfuzz>" REDFUZZ_CORPUS="${PROJECT_SOURCE_DIR}/corpus")
add_dependencies(corpus_tests redfuzz)
