#include <doctest/doctest.h>

#include "base/diagnostic.hpp"
#include "eval/library/library.hpp"

namespace specimen {
namespace {

std::string resultOnStrings(Op op, const std::vector<std::string>& texts) {
  std::vector<Value> arguments;
  arguments.reserve(texts.size());
  for (const std::string& text : texts) arguments.push_back(Value::string(text));
  const Value result = apply(op, arguments, {}, Dialect::Omg);
  return result.asString() != nullptr ? *result.asString() : toString(result);
}

// The values are those of Java 17. tests/regex/against_java.py compares random patterns with it.
TEST_CASE("matches has Java's classes, flags and syntax") {
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"Zoë", R"(\w+)", "false"},
      {"Zoë", R"((?U)\w+)", "true"},
      {"٣", R"(\d)", "false"},
      {"\u00A0", R"(\s)", "false"},
      {"é", R"(\p{Alpha})", "false"},
      {"é", R"(\p{IsAlphabetic})", "true"},
      {"é", R"(\pL)", "true"},
      {"+", R"(\p{Punct})", "true"},
      {"b", "[[:alpha:]]", "false"},
      {":", "[[:alpha:]]", "true"},
      {"b", "[a-z&&[^b]]", "false"},
      {"]", "[]]", "true"},
      {"É", "(?i)é", "false"},
      {"É", "(?iu)é", "true"},
      {"ss", "(?iu)ß", "false"},
      {"\f", ".", "true"},
      {"\r", "(?s).", "true"},
      {"a.", R"(\Qa.\E)", "true"},
      {"ab", "(?x) a # one\n b", "true"},
      {"😀", R"(\uD83D\uDE00)", "true"},
      {"A", R"(\0101)", "true"},
      {"aa", R"((?<x>a)\k<x>)", "true"},
      {"a", R"(a\2)", "false"},
      {"b", "(?:a?)*?c", "false"},
      {"y", R"(\y)", "invalid"},
      {"a", R"(\p{Letter})", "invalid"},
      {"a", "a{,2}", "invalid"},
  };
  for (const auto& [text, pattern, expected] : cases) {
    INFO(pattern);
    CHECK(resultOnStrings(Op::Matches, {text, pattern}) == expected);
  }
}

TEST_CASE("replacing and splitting are Java's") {
  CHECK(resultOnStrings(Op::ReplaceAll, {"ab", "(?<x>a)|(b)", R"(${x}$21\$\u)"}) == "a1$ub1$u");
  CHECK(resultOnStrings(Op::ReplaceFirst, {"a\nb\n", "$", "!"}) == "a\nb!\n");
  CHECK(resultOnStrings(Op::ReplaceAll, {"é a", R"(\b)", "|"}) == "|é| |a|");
  CHECK(resultOnStrings(Op::ReplaceAll, {"a", "a", "$1"}) == "invalid");
  CHECK(resultOnStrings(Op::ReplaceAll, {"a", "b", "$1"}) == "a");
  CHECK(resultOnStrings(Op::Split, {"né b", R"(\W)"}) == "Sequence{'n','','b'}");
}

TEST_CASE("a pattern that Java takes and Specimen cannot run is undecided") {
  CHECK_THROWS_AS(resultOnStrings(Op::Matches, {"b", "(?<=a*)b"}), LimitReached);
}

TEST_CASE("searching repetitive text ends") {
  const std::string half(std::size_t{1} << 21U, 'a');
  CHECK(resultOnStrings(Op::Find, {half + half, half + "b"}) == "0");
  CHECK(resultOnStrings(Op::FindLast, {half + half, "b" + half}) == "0");
  CHECK(resultOnStrings(Op::SubstituteAll, {half + half + "b", half + "b", ""}).size() == half.size());
  CHECK(resultOnStrings(Op::Matches, {half, "[a-z]+"}) == "true");
}

}  // namespace
}  // namespace specimen
