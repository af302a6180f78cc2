# Writes the bytes of INPUT to OUTPUT as the C++ constant NAME. See hag_embed().
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
file(SIZE ${INPUT} size)
file(WRITE ${OUTPUT} "#include \"embedded/${NAME}.hpp\"
const std::string_view hag::embedded::${NAME}{\"${escaped}\", ${size}};\n")
