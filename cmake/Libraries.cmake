# A release is built at -O1, which compiles about twice as fast, but for the code that every case
# passes through.
set(level_2_libraries model ir emit lower faults gpu subjects judge)
set(level_3_libraries sim oracles generators)

function(redfuzz_set_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${REDFUZZ_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# redfuzz_library(NAME [USES library...] [LINKS external...] [EXCLUDE regex])
# Makes redfuzz_NAME from every .cpp file under the current folder.
function(redfuzz_library name)
  cmake_parse_arguments(arg "" "EXCLUDE" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  list(TRANSFORM arg_USES PREPEND redfuzz_)
  add_library(redfuzz_${name} STATIC ${sources} ${CMAKE_CURRENT_LIST_FILE})
  set_target_properties(redfuzz_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(redfuzz_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(redfuzz_${name} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_LINKS})
  redfuzz_set_unity(redfuzz_${name})
  foreach(level 2 3)
    if(name IN_LIST level_${level}_libraries AND NOT REDFUZZ_SANITIZE)
      target_compile_options(redfuzz_${name} PRIVATE $<$<CONFIG:Release>:-O${level}>)
    endif()
  endforeach()
endfunction()
