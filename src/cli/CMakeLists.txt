redfuzz_library(cli USES campaign)
