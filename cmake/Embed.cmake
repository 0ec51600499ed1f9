# Writes OUTPUT, a source file in which FUNCTION(name) returns the bytes of one of FILES. See hitlab_embed.
set(body "")
foreach(name IN LISTS FILES)
  file(READ ${FOLDER}/${name} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND body "    if (name == \"${name}\") {\n        static constexpr char bytes[] = {${bytes}0};\n"
                     "        return {bytes, ${size}};\n    }\n")
endforeach()
file(WRITE ${OUTPUT}
  "#include \"${HEADER}\"\n\nstd::string_view hitlab::${FUNCTION}(std::string_view name) {\n${body}    return {};\n}\n")
