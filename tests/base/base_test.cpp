#include <doctest/doctest.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "base/control.hpp"
#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/system/stack.hpp"
#include "base/utf8.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

using doctest::Contains;
using namespace std::string_literals;

Span spanOf(const SourceFile& file, std::string_view text) {
  const auto begin = static_cast<std::uint32_t>(file.text.find(text));
  return {&file, begin, static_cast<std::uint32_t>(begin + text.size())};
}

TEST_CASE("text is the same however it was saved") {
  const std::pair<std::string, std::string> cases[] = {
      {"a\r\nb\r\n", "a\nb\n"}, {"a\rb", "a\nb"},        {"a\r\r\nb", "a\n\nb"},    {"\xEF\xBB\xBFmodel", "model"},
      {"Zoë 😀", "Zoë 😀"},     {"-- \xE9\n", "-- �\n"}, {"cut \xE2\x82", "cut �"}, {"", ""}};
  for (const auto& [bytes, text] : cases) CHECK(Sources().add("f", bytes).text == text);
}

TEST_CASE("UTF-16 is refused by name, with or without its mark") {
  for (const std::string& bytes : {"\xFF\xFEm\0"s, "\xFE\xFF\0m"s, "m\0o\0"s}) {
    CHECK_THROWS_WITH_AS(Sources().add("f", bytes), Contains("UTF-16"), InputError);
  }
}

TEST_CASE("a file that cannot be read says why") {
  const Scratch scratch(Files{{"folder/big", std::string((1U << 20U) + 1, 'x')}});
  CHECK_THROWS_WITH_AS(readFile("absent"), Contains("'absent': No such file"), InputError);
  CHECK_THROWS_WITH_AS(readFile("folder"), Contains("is a folder"), InputError);
  CHECK_THROWS_WITH_AS(readFile("folder/big", {}, 1U << 20U), Contains("limit of 1 MiB"), InputError);
  CHECK(readFile("folder/big", {}, (1U << 20U) + 1).size() == (1U << 20U) + 1);
}

TEST_CASE("a file of data has a larger limit than other inputs") {
  const Scratch scratch(Files{{"large", "some text"}});
  std::filesystem::resize_file("large", limits::fileBytes + 1);
  CHECK_THROWS_WITH_AS(Sources().load("large"), Contains("limit of 64 MiB"), InputError);
  CHECK_THROWS_WITH_AS(Sources().loadData("large"), Contains("NUL bytes"), InputError);
  std::filesystem::resize_file("large", limits::dataFileBytes + 1);
  CHECK_THROWS_WITH_AS(Sources().loadData("large"), Contains("limit of 4000 MiB"), InputError);
  CHECK_THROWS_WITH_AS(Sources().loadData("/dev/zero"), Contains("not UTF-8 text"), InputError);
  CHECK_NOTHROW(requireReadable("it", limits::dataFileBytes));
  CHECK_THROWS_WITH_AS(requireReadable("it", limits::dataFileBytes + 1), Contains("limit of 4000 MiB"), InputError);
}

TEST_CASE("a pipe is read like a file") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  REQUIRE(write(ends[1], "model M", 7) == 7);
  close(ends[1]);
  CHECK(Sources().load("/dev/fd/" + std::to_string(ends[0])).text == "model M");
  close(ends[0]);
}

TEST_CASE("writing replaces a file, and leaves nothing behind if it fails") {
  const Scratch scratch({{"a", "old"}, {"folder/b", ""}});
  writeFile("a", "new");
  CHECK_THROWS_WITH_AS(writeFile("folder", "x"), Contains("cannot write 'folder'"), InputError);
  CHECK_THROWS_AS(writeFile("absent/c", "x"), InputError);
  CHECK(filesIn(".") == Files{{"a", "new"}});
}

TEST_CASE("the caret stands under the span, after tabs and wide characters") {
  Sources sources;
  const SourceFile& file = sources.add("m.use", "first\n\t'é日' + titel\n");
  CHECK(render({Severity::Error, spanOf(file, "titel"), "unknown name", "did you mean 'title'?"}) ==
        "m.use:2:9: error: unknown name\n"
        "    2 |     'é日' + titel\n"
        "      |             ^~~~~\n"
        "  hint: did you mean 'title'?");
  CHECK(render({Severity::Warning, {}, "nowhere"}) == "warning: nowhere");
  const auto end = static_cast<std::uint32_t>(file.text.size());
  CHECK(excerptOf({&file, end, end}) == "    3 | \n      | ^");
  CHECK(excerptOf({&file, 3, end}) == "    1 | first\n      |    ^~");
}

TEST_CASE("a long line is shown as a window, and a long message is abridged") {
  Sources sources;
  const SourceFile& file = sources.add("f", std::string(100'000, '(') + "here" + std::string(100'000, ')'));
  CHECK(excerptOf(spanOf(file, "here")) == "    1 | ..." + std::string(60, '(') + "here" + std::string(76, ')') +
                                               "...\n      | " + std::string(63, ' ') + "^~~~");
  CHECK(render({Severity::Error, {}, file.text}).size() < 1'100);
}

TEST_CASE("a flood of errors is counted, not shown") {
  const InputError error(std::vector<Diagnostic>(limits::shownDiagnostics + 7, {.message = "wrong"}));
  CHECK(std::string(error.what()).ends_with("error: wrong\n... and 7 more"));
  CHECK(error.diagnostics().size() == limits::shownDiagnostics + 7);
}

TEST_CASE("control characters never reach a terminal") {
  CHECK(printable("a\nb\x1b[2J\u2028é") == "a\\nb\\u001b[2J\\u2028é");
}

TEST_CASE("only a near name is suggested") {
  const std::vector<std::string> names{"title", "titles", "author", "x"};
  CHECK(suggestName("titel", names) == "did you mean 'title'?");
  CHECK(suggestName("AUTHOR", names) == "did you mean 'author'?");
  CHECK(suggestName("editor", names).empty());
  CHECK(suggestName("y", names).empty());
}

std::size_t descend(std::size_t levels) {
  std::array<volatile char, 1024> frame{};
  return levels == 0 ? 0 : descend(levels - 1) + 1 + frame[levels % frame.size()];
}

TEST_CASE("the deep stack holds far more than an ordinary one, and lets exceptions out") {
  std::size_t depth = 0;
  runOnDeepStack([&] { depth = descend(50'000); });
  CHECK(depth == 50'000);
  CHECK_THROWS_AS(runOnDeepStack([] { throw LimitReached("too deep"); }), LimitReached);
}

TEST_CASE("work that is cut short gives the reason, and errors pass") {
  const std::atomic<bool> interrupted = true;
  CHECK(reasonIfCutShort([] {}).empty());
  CHECK(reasonIfCutShort([] { throw LimitReached("too many"); }) == "too many");
  CHECK(reasonIfCutShort([] { throw std::bad_alloc(); }) == "out of memory");
  CHECK(reasonIfCutShort([&] { Control{.interrupted = &interrupted}.throwIfStopped(); }) == "interrupted");
  CHECK_THROWS_AS(reasonIfCutShort([] { throw InternalError("bug"); }), InternalError);
}

}  // namespace
}  // namespace specimen
