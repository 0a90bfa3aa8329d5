redfuzz_library(report USES model generators LINKS nlohmann_json::nlohmann_json)

configure_file(version.cpp.in version.cpp @ONLY)
target_sources(redfuzz_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
