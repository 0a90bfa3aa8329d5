redfuzz_library(model LINKS nlohmann_json::nlohmann_json)
