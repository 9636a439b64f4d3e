# Script: writes OUTPUT, a C++ file whose FUNCTION returns the text of FILES, named from ROOT.

set(rows "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" text)
  string(APPEND rows "    {\"${path}\", R\"KILN_EMBEDDED(${text})KILN_EMBEDDED\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"engine/compiler/source.h\"

std::span<const kiln::compiler::EmbeddedFile> kiln::compiler::${FUNCTION}() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
