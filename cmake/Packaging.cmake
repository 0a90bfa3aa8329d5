# Each folder installs its own programs. This adds the data, the CMake package and CPack.
include(CMakePackageConfigHelpers)

install(DIRECTORY corpus DESTINATION share/redfuzz OPTIONAL)
install(DIRECTORY scripts/ci DESTINATION share/redfuzz USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/doc/redfuzz)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/redfuzz OPTIONAL)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/redfuzzConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT redfuzz FILE redfuzzTargets.cmake NAMESPACE redfuzz:: DESTINATION lib/cmake/redfuzz)
install(FILES cmake/package/redfuzzConfig.cmake ${PROJECT_BINARY_DIR}/package/redfuzzConfigVersion.cmake
  DESTINATION lib/cmake/redfuzz)
install(DIRECTORY cmake/package/include/ DESTINATION include)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The redfuzz project")
set(CPACK_PACKAGE_VENDOR redfuzz)
set(CPACK_PACKAGE_DESCRIPTION
  "Proves or refutes reduction kernels on a simulator, and fuzzes the compilers that write them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, lld-22, mlir-22-tools, llvm-22")
include(CPack)
