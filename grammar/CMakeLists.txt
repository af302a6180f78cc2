add_library(hag_grammar INTERFACE)
