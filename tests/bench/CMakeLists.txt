# `cmake --build build --target bench` builds and runs it.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

add_executable(redfuzz_bench EXCLUDE_FROM_ALL main.cpp harness.cpp cpu.cpp commands.cpp gpu.cpp)
target_link_libraries(redfuzz_bench PRIVATE redfuzz_campaign benchmark::benchmark nlohmann_json::nlohmann_json)
redfuzz_set_unity(redfuzz_bench)
add_custom_target(bench COMMAND redfuzz_bench DEPENDS redfuzz WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL)
