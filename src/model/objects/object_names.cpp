#include "model/objects/object_names.hpp"

#include <algorithm>
#include <cctype>

#include "model/metamodel.hpp"

namespace specimen {

std::string objectStem(std::string_view className) {
  std::string stem(unqualified(className));
  // Ecore allows any text as a name.
  std::ranges::replace_if(
      stem, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0 && byte != '$'; }, '_');
  if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem.front())) != 0) stem.insert(0, "_");
  stem.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(stem.front())));
  // A digit at the end would run into the object's number.
  return std::isdigit(static_cast<unsigned char>(stem.back())) != 0 ? stem + "_" : stem;
}

}  // namespace specimen
