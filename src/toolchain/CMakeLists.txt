redfuzz_library(toolchain USES model process LINKS ${CMAKE_DL_LIBS})

# The HIP headers that clang is given at run time.
file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS include/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/lib/redfuzz/${header} COPYONLY)
endforeach()
install(DIRECTORY include DESTINATION lib/redfuzz)
