add_library(redfuzz_ptx_forms STATIC vectors/form.cpp)
target_link_libraries(redfuzz_ptx_forms PUBLIC redfuzz_read redfuzz_sim)

add_executable(record_ptx_vectors vectors/record.cpp)
target_link_libraries(record_ptx_vectors PRIVATE redfuzz_ptx_forms redfuzz_gpu)

redfuzz_tests(ptx USES ptx_forms judge subjects generators)

# fuzz/run links this with libFuzzer; here it only has to keep compiling.
add_library(redfuzz_ptx_fuzz_target OBJECT fuzz/reader.cpp)
target_link_libraries(redfuzz_ptx_fuzz_target PRIVATE redfuzz_read)
