add_library(hag_codegen INTERFACE)
