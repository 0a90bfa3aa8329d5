find_package(spdlog REQUIRED)
redfuzz_library(campaign USES judge shrink report LINKS spdlog::spdlog Threads::Threads)
