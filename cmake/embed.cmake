# Writes the file INPUT as the C source OUTPUT, which defines an lr_bytes called NAME. Run with cmake -P.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," numbers "${digits}")
file(WRITE ${OUTPUT} "#include \"base/file.h\"\n\nstatic const uint8_t bytes[] = {\n${numbers}};\n"
                     "const lr_bytes ${NAME} = {bytes, sizeof bytes};\n")
