find_package(CLI11 REQUIRED)
redfuzz_library(cli USES campaign LINKS nlohmann_json::nlohmann_json EXCLUDE "/(main|arguments)\\.cpp$")

add_executable(redfuzz main.cpp arguments.cpp)
target_link_libraries(redfuzz PRIVATE redfuzz_cli CLI11::CLI11)
redfuzz_set_unity(redfuzz)
install(TARGETS redfuzz EXPORT redfuzz DESTINATION bin)
