# find_package(redfuzz) gives the program as redfuzz::redfuzz, two functions that add CTest cases,
# and redfuzz::gtest, whose header <redfuzz/gtest.hpp> does the same for GoogleTest.
include(${CMAKE_CURRENT_LIST_DIR}/redfuzzTargets.cmake)

if(NOT TARGET redfuzz::gtest)
  get_filename_component(_redfuzz_include ${CMAKE_CURRENT_LIST_DIR}/../../../include ABSOLUTE)
  add_library(redfuzz::gtest INTERFACE IMPORTED)
  set_target_properties(redfuzz::gtest PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_redfuzz_include}"
    INTERFACE_COMPILE_DEFINITIONS "REDFUZZ_PROGRAM=\"$<TARGET_FILE:redfuzz::redfuzz>\""
    INTERFACE_COMPILE_FEATURES cxx_std_17)
  unset(_redfuzz_include)
endif()

# redfuzz_add_check(NAME FILE option...)
# A test that passes when `redfuzz check FILE option...` finds the kernel clean.
function(redfuzz_add_check name file)
  get_filename_component(file "${file}" ABSOLUTE)
  add_test(NAME "${name}" COMMAND redfuzz::redfuzz check "${file}" ${ARGN})
endfunction()

# redfuzz_add_corpus(NAME FOLDER option...)
# For each case file under the folder, a test NAME/FILE that passes while its verdict stands.
function(redfuzz_add_corpus name folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  file(GLOB_RECURSE cases RELATIVE "${folder}" CONFIGURE_DEPENDS "${folder}/*.json")
  list(FILTER cases EXCLUDE REGEX "(^|/)(summary|finding)\\.json$")
  if(NOT cases)
    message(FATAL_ERROR "${folder} holds no case file")
  endif()
  foreach(case IN LISTS cases)
    add_test(NAME "${name}/${case}" COMMAND redfuzz::redfuzz replay "${folder}/${case}" ${ARGN})
  endforeach()
endfunction()
