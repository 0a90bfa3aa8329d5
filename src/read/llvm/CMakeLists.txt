# The reader of LLVM IR is a module that is loaded when needed, and built only where LLVM 22 is.
find_program(REDFUZZ_LLVM_CONFIG llvm-config-22 DOC "llvm-config of LLVM 22")
if(REDFUZZ_LLVM_CONFIG)
  execute_process(COMMAND ${REDFUZZ_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_path(REDFUZZ_LLVM_INCLUDE llvm-c/Core.h PATHS ${prefix}/include NO_DEFAULT_PATH)
  find_library(REDFUZZ_LLVM_LIBRARY LLVM PATHS ${prefix}/lib NO_DEFAULT_PATH)
endif()
if(NOT REDFUZZ_LLVM_INCLUDE OR NOT REDFUZZ_LLVM_LIBRARY)
  message(STATUS "LLVM 22 was not found: this build will not read LLVM IR or HIP")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(redfuzz_llvm MODULE ${sources})
set_target_properties(redfuzz_llvm PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/redfuzz
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(redfuzz_llvm PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(redfuzz_llvm SYSTEM PRIVATE ${REDFUZZ_LLVM_INCLUDE})
target_link_libraries(redfuzz_llvm PRIVATE ${REDFUZZ_LLVM_LIBRARY} fmt::fmt)
redfuzz_set_unity(redfuzz_llvm)
add_dependencies(redfuzz_read redfuzz_llvm)
install(TARGETS redfuzz_llvm DESTINATION lib/redfuzz)
