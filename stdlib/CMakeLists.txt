add_library(hag_stdlib INTERFACE)
