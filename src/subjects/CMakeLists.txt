redfuzz_library(subjects USES emit faults read process toolchain LINKS nlohmann_json::nlohmann_json)
