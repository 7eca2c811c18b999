#include "engine/sampling/name_words.hpp"

#include <algorithm>

namespace specimen {
namespace {

bool isCapital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

bool isSmall(char letter) {
  return letter >= 'a' && letter <= 'z';
}

std::vector<std::string> wordsOf(std::string_view identifier) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < identifier.size(); ++at) {
    const char letter = identifier[at];
    if (!isCapital(letter) && !isSmall(letter)) continue;
    const char before = at > 0 ? identifier[at - 1] : ' ';
    const bool endsAcronym = at + 1 < identifier.size() && isSmall(identifier[at + 1]);
    const bool goesOn = isSmall(letter) ? isSmall(before) || isCapital(before) : isCapital(before) && !endsAcronym;
    if (!goesOn) words.emplace_back();
    words.back() += isCapital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return words;
}

std::vector<std::string> lastFirstWithJoins(const std::vector<std::string>& words) {
  std::vector<std::string> list;
  for (std::size_t left = words.size(); left > 0; --left) {
    if (left > 1) list.push_back(words[left - 2] + words[left - 1]);
    list.push_back(words[left - 1]);
  }
  return list;
}

bool hasWord(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace

NameWords::NameWords(std::string_view identifier) {
  std::vector<std::string> words = wordsOf(identifier);
  all_ = lastFirstWithJoins(words);
  if (words.empty()) return;
  const auto isPreposition = [](const std::string& word) { return hasWord("of per in for by to from with", word); };
  const auto preposition = std::find_if(words.begin() + 1, words.end(), isPreposition);
  if (words.size() > 2) heads_.push_back(words.end()[-3] + words.end()[-2] + words.back());
  // The join stays, since "number of" means something else than "number".
  if (preposition != words.end()) heads_.push_back(*(preposition - 1) + *preposition);
  words.erase(preposition, words.end());
  for (std::string& head : lastFirstWithJoins(words)) heads_.push_back(std::move(head));
}

bool NameWords::hasAny(std::string_view list) const {
  return std::ranges::any_of(all_, [&](const std::string& word) { return isListed(word, list); });
}

bool isListed(std::string_view word, std::string_view list) {
  return hasWord(list, word) ||
         (word.size() > 2 && word.ends_with('s') && hasWord(list, word.substr(0, word.size() - 1)));
}

}  // namespace specimen
