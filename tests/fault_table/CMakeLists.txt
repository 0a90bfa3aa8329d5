add_executable(redfuzz_fault_table EXCLUDE_FROM_ALL main.cpp hunt.cpp)
target_link_libraries(redfuzz_fault_table PRIVATE redfuzz_judge redfuzz_shrink Threads::Threads)
