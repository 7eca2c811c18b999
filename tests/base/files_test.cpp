#include "base/system/files.hpp"

#include <doctest/doctest.h>

#include "base/utf8.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

TEST_CASE("a rewritten file keeps its permissions, which its draft has too") {
  const Scratch scratch(Files{{"file", "old"}});
  for (const int bits : {0600, 0664, 0444, 0755}) {
    const auto mode = static_cast<std::filesystem::perms>(bits);
    std::filesystem::permissions("file", mode);
    writeDraft("draft", "file", "new");
    CHECK(std::filesystem::status("draft").permissions() == mode);
    std::filesystem::remove("draft");
    writeFile("file", "new");
    CHECK(std::filesystem::status("file").permissions() == mode);
  }
  CHECK(filesIn(".") == Files{{"file", "new"}});
}

TEST_CASE("a file may have the longest name that a folder allows") {
  const Scratch scratch;
  const std::string name(255, 'n');
  writeFile(name, "text");
  CHECK(readFile(name) == "text");
}

TEST_CASE("a path lies within a folder unless dots or links lead it out") {
  const Scratch scratch(Files{{"in/deep/file", ""}, {"inner/file", ""}});
  std::filesystem::create_symlink("../inner", "in/away");
  std::filesystem::create_symlink("deep", "in/near");
  std::filesystem::create_symlink("../nothing", "in/dangling");
  for (const char* path : {"in", "in/.", "in/new/", "in/new/file", "in/near/file", "in/deep/../x", "in/../in/x"})
    CHECK_MESSAGE(liesWithin(path, "in"), path);
  for (const char* path : {"inner", "in/..", "in/away/x", "in/dangling", "in/new/../away/x", "in/away/../x", "/x"})
    CHECK_MESSAGE(!liesWithin(path, "in"), path);
  CHECK(liesWithin("x", ""));
}

TEST_CASE("printable text holds only characters that XML allows") {
  CHECK(printable("a\x01\uFFFE\uFFFF\xFF\xED\xA0\x80z") == "a\\u0001\\ufffe\\uffff\uFFFD\uFFFD\uFFFD\uFFFDz");
}

}  // namespace
}  // namespace specimen
