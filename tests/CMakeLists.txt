find_package(GTest REQUIRED)
include(GoogleTest)

# redfuzz_tests(NAME [USES library...] [LINKS external...])
# Makes the program NAME_tests from the current folder's *_test.cpp files.
function(redfuzz_tests name)
  cmake_parse_arguments(arg "" "" "USES;LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  list(TRANSFORM arg_USES PREPEND redfuzz_)
  add_executable(${name}_tests ${sources})
  # Test bodies gain nothing from optimisation, and compile three times as fast without it.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} ${arg_LINKS} GTest::gmock GTest::gtest_main)
  redfuzz_set_unity(${name}_tests)
  gtest_discover_tests(${name}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
