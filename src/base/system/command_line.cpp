#include "base/system/command_line.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"

namespace specimen {

std::vector<std::string> wordsOfCommand(std::string_view command, std::string_view option) {
  const auto isAmong = [](char letter, std::string_view letters) { return letters.find(letter) != letters.npos; };
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (std::size_t next = 0; next < command.size(); ++next) {
    const char letter = command[next];
    const bool escapes = letter == '\\' && quote != '\'' && next + 1 < command.size() &&
                         (quote == 0 || isAmong(command[next + 1], "\"\\$`\n"));
    if (escapes && command[next + 1] == '\n') {
      ++next;
      continue;
    }
    const bool wasInWord = isInWord;
    isInWord = quote != 0 || !isAmong(letter, " \t\r\n");
    if (!isInWord) continue;
    if (!wasInWord) words.emplace_back();
    if (quote == 0 ? isAmong(letter, "'\"") : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += escapes ? command[++next] : letter;
    }
  }
  if (quote != 0) throw InputError({}, fmt::format("{} has a {} that is not closed", option, quote));
  return words;
}

}  // namespace specimen
