redfuzz_library(campaign USES judge shrink report)
