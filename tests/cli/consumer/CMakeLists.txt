# Another project, which uses an installed redfuzz. run_install.sh puts `kept` and sum.ptx beside it.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
enable_testing()

find_package(redfuzz 0.1 REQUIRED)
redfuzz_add_corpus(kept kept)
foreach(op sum max)
  redfuzz_add_check(${op} sum.ptx --block 32 --arg in:f32[32] --arg out:f32[1] --arg u64=0 --expect "out=${op}(in)")
endforeach()
set_tests_properties(max PROPERTIES WILL_FAIL ON)

find_package(GTest REQUIRED)
add_executable(kernels kernels.cpp)
target_link_libraries(kernels redfuzz::gtest GTest::gtest_main)
add_test(NAME kernels COMMAND kernels WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
