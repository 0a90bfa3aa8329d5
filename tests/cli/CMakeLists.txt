redfuzz_tests(cli USES campaign LINKS nlohmann_json::nlohmann_json)
add_dependencies(cli_tests redfuzz)
target_compile_definitions(cli_tests PRIVATE SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  cmake_path(GET page STEM name)
  add_test(NAME Docs.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_docs.sh $<TARGET_FILE:redfuzz> ${page})
  set_tests_properties(Docs.${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME Install.ServesAnotherProject
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_install.sh ${PROJECT_BINARY_DIR})
