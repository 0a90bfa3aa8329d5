cmake_minimum_required(VERSION 3.22)
project(redfuzz VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Correctness fuzzer and differential tester for GPU reductions")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(REDFUZZ_TESTS "Build the tests and benchmarks" ON)
option(REDFUZZ_UNITY "Compile each library as one unit, which makes a clean build faster" ON)
set(REDFUZZ_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")  # cmake/Libraries.cmake raises it where speed counts
if(REDFUZZ_SANITIZE)
  add_compile_options(-fsanitize=${REDFUZZ_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${REDFUZZ_SANITIZE})
  set(CMAKE_CXX_FLAGS_RELEASE -O1)
endif()

# The simulator predicts a GPU's bits, so the host compiler may not fuse a multiply and an add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Libraries.cmake)

# In dependency order: a folder may use only those before it.
foreach(folder
    src/model src/ir src/emit src/process src/toolchain src/read src/lower src/faults src/sim
    oracles generators src/gpu src/subjects src/judge src/shrink src/report src/campaign src/cli)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(scripts/adapters)
add_custom_target(programs DEPENDS redfuzz cub_adapter mlir_adapter)
include(cmake/Packaging.cmake)

if(REDFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
