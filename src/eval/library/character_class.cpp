#include "eval/library/character_class.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <string_view>

namespace specimen {
namespace {

using FoundSet = std::optional<icu::UnicodeSet>;

/// The sets are in ICU's syntax.
struct NamedClass {
  std::string_view name;
  std::string_view set;
  std::string_view ignoringCase;  ///< Empty if it is the same.
};

constexpr std::string_view casedLetters = R"([\p{Lowercase}\p{Uppercase}\p{Lt}])";
constexpr std::string_view unicodeWord = R"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}])";
constexpr std::string_view unicodeHexDigits = R"([\p{Nd}\p{Hex_Digit}])";

constexpr auto posixClasses = std::to_array<NamedClass>({
    {"Lower", "[a-z]", "[a-zA-Z]"},
    {"Upper", "[A-Z]", "[a-zA-Z]"},
    {"Alpha", "[a-zA-Z]"},
    {"Digit", "[0-9]"},
    {"Alnum", "[a-zA-Z0-9]"},
    {"Punct", R"([\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E])"},
    {"Graph", R"([\x21-\x7E])"},
    {"Print", R"([\x20-\x7E])"},
    {"Blank", R"([\x20\x09])"},
    {"Cntrl", R"([\x00-\x1F\x7F])"},
    {"XDigit", "[0-9a-fA-F]"},
    {"Space", R"([\x20\x09-\x0D])"},
});

/// The same with the flag U, or after "Is". These names may be in any case.
constexpr auto unicodePosixClasses = std::to_array<NamedClass>({
    {"LOWER", R"([\p{Lowercase}])", casedLetters},
    {"UPPER", R"([\p{Uppercase}])", casedLetters},
    {"ALPHA", R"([\p{Alphabetic}])"},
    {"DIGIT", R"([\p{Nd}])"},
    {"ALNUM", R"([\p{Alphabetic}\p{Nd}])"},
    {"PUNCT", R"([\p{P}])"},
    {"GRAPH", R"([^\p{Z}\p{Cc}\p{Cs}\p{Cn}])"},
    {"PRINT", R"([^\p{Zl}\p{Zp}\p{Cc}\p{Cs}\p{Cn}])"},
    {"BLANK", R"([\p{Zs}\x09])"},
    {"CNTRL", R"([\p{Cc}])"},
    {"XDIGIT", unicodeHexDigits},
    {"SPACE", R"([\p{White_Space}])"},
});

/// After "Is", in any case and with or without underscores.
constexpr auto binaryProperties = std::to_array<NamedClass>({
    {"ALPHABETIC", R"([\p{Alphabetic}])"},
    {"ASSIGNED", R"([\P{Cn}])"},
    {"CONTROL", R"([\p{Cc}])"},
    {"HEXDIGIT", unicodeHexDigits},
    {"IDEOGRAPHIC", R"([\p{Ideographic}])"},
    {"JOINCONTROL", R"([\p{Join_Control}])"},
    {"LETTER", R"([\p{L}])"},
    {"LOWERCASE", R"([\p{Lowercase}])", casedLetters},
    {"NONCHARACTERCODEPOINT", R"([\p{Noncharacter_Code_Point}])"},
    {"PUNCTUATION", R"([\p{P}])"},
    {"TITLECASE", R"([\p{Lt}])", casedLetters},
    {"UPPERCASE", R"([\p{Uppercase}])", casedLetters},
    {"WHITESPACE", R"([\p{White_Space}])"},
    {"WORD", unicodeWord},
});

/// Besides the general categories that ICU knows by the same names.
constexpr auto otherClasses = std::to_array<NamedClass>({
    {"Lu", R"([\p{Lu}])", R"([\p{LC}])"},
    {"Ll", R"([\p{Ll}])", R"([\p{LC}])"},
    {"Lt", R"([\p{Lt}])", R"([\p{LC}])"},
    {"LD", R"([\p{L}\p{Nd}])"},
    {"L1", R"([\x00-\xFF])"},
    {"all", R"([\p{Any}])"},
    {"ASCII", R"([\x00-\x7F])"},
    {"javaLowerCase", R"([\p{Lowercase}])", casedLetters},
    {"javaUpperCase", R"([\p{Uppercase}])", casedLetters},
    {"javaTitleCase", R"([\p{Lt}])", casedLetters},
    {"javaAlphabetic", R"([\p{Alphabetic}])"},
    {"javaIdeographic", R"([\p{Ideographic}])"},
    {"javaDigit", R"([\p{Nd}])"},
    {"javaDefined", R"([\P{Cn}])"},
    {"javaLetter", R"([\p{L}])"},
    {"javaLetterOrDigit", R"([\p{L}\p{Nd}])"},
    {"javaJavaIdentifierStart", R"([\p{L}\p{Nl}\p{Sc}\p{Pc}])"},
    {"javaJavaIdentifierPart", R"([\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F])"},
    {"javaUnicodeIdentifierStart", R"([\p{ID_Start}\u2E2F])"},
    {"javaUnicodeIdentifierPart", R"([\p{ID_Continue}\u2E2F\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F])"},
    {"javaIdentifierIgnorable", R"([\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F])"},
    {"javaSpaceChar", R"([\p{Z}])"},
    {"javaWhitespace", R"([[\p{Z}\x09-\x0D\x1C-\x1F]-[\u00A0\u2007\u202F]])"},
    {"javaISOControl", R"([\p{Cc}])"},
    {"javaMirrored", R"([\p{Bidi_Mirrored}])"},
});

icu::UnicodeSet setSpelled(std::string_view spelling) {
  UErrorCode status = U_ZERO_ERROR;
  return {icu::UnicodeString::fromUTF8(spelling), status};
}

template <std::size_t Size>
FoundSet classAmong(const std::array<NamedClass, Size>& classes, std::string_view name, const RegexFlags& flags) {
  const auto found = std::ranges::find(classes, name, &NamedClass::name);
  if (found == classes.end()) return std::nullopt;
  return setSpelled(flags.ignoresCase && !found->ignoringCase.empty() ? found->ignoringCase : found->set);
}

FoundSet withPropertyValue(UProperty property, const std::string& name) {
  const std::int32_t value = u_getPropertyValueEnum(property, name.c_str());
  if (value == UCHAR_INVALID_CODE) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  return icu::UnicodeSet().applyIntPropertyValue(property, value, status);
}

FoundSet categoryClass(const std::string& name, const RegexFlags& flags) {
  if (FoundSet found = classAmong(otherClasses, name, flags)) return found;
  if (FoundSet found = classAmong(posixClasses, name, flags)) return found;
  // ICU would also take long names, and any case.
  const char* shortName =
      u_getPropertyValueName(UCHAR_GENERAL_CATEGORY_MASK,
                             u_getPropertyValueEnum(UCHAR_GENERAL_CATEGORY_MASK, name.c_str()), U_SHORT_PROPERTY_NAME);
  return shortName != nullptr && name == shortName ? withPropertyValue(UCHAR_GENERAL_CATEGORY_MASK, name)
                                                   : std::nullopt;
}

FoundSet classAfterIs(const std::string& name, const RegexFlags& flags) {
  std::string capitals = boost::to_upper_copy(name, std::locale::classic());
  if (FoundSet found = classAmong(unicodePosixClasses, capitals, flags)) return found;
  std::erase(capitals, '_');
  if (FoundSet found = classAmong(binaryProperties, capitals, flags)) return found;
  if (FoundSet found = categoryClass(name, flags)) return found;
  return withPropertyValue(UCHAR_SCRIPT, name);
}

}  // namespace

icu::UnicodeSet charactersBetween(char32_t first, char32_t last, const RegexFlags& flags) {
  const icu::UnicodeSet range(static_cast<UChar32>(first), static_cast<UChar32>(last));
  icu::UnicodeSet all = range;
  if (!flags.ignoresCase) return all;
  static const icu::UnicodeSet asciiLetters = setSpelled("[a-zA-Z]");
  static const icu::UnicodeSet anyLetters = setSpelled(R"([\p{Changes_When_Casemapped}])");
  const icu::UnicodeSet& letters = flags.unicodeCase ? anyLetters : asciiLetters;
  for (std::int32_t part = 0; part < letters.getRangeCount(); ++part) {
    for (UChar32 letter = letters.getRangeStart(part); letter <= letters.getRangeEnd(part); ++letter) {
      const UChar32 folded = u_tolower(u_toupper(letter));
      const bool foldsAlike = first == last && flags.unicodeCase && folded == u_tolower(u_toupper(range.charAt(0)));
      if (foldsAlike || range.contains(u_toupper(letter)) || range.contains(folded)) all.add(letter);
    }
  }
  return all;
}

std::optional<icu::UnicodeSet> predefinedClass(char32_t letter, const RegexFlags& flags) {
  const bool isCapital = letter >= 'A' && letter <= 'Z';
  const auto named = [&](std::string_view ascii, std::string_view unicode = {}) {
    icu::UnicodeSet set = setSpelled(flags.unicodeClasses && !unicode.empty() ? unicode : ascii);
    if (isCapital) set.complement();
    return set;
  };
  switch (isCapital ? letter - 'A' + 'a' : letter) {
    case 'd':
      return named("[0-9]", R"([\p{Nd}])");
    case 's':
      return named(R"([\x20\x09-\x0D])", R"([\p{White_Space}])");
    case 'w':
      return named("[a-zA-Z0-9_]", unicodeWord);
    case 'h':
      return named(R"([\x20\x09\xA0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000])");
    case 'v':
      return named(R"([\x0A-\x0D\x85\u2028\u2029])");
    default:
      return std::nullopt;
  }
}

std::optional<icu::UnicodeSet> propertyClass(const std::string& name, const RegexFlags& flags) {
  if (const std::size_t equals = name.find('='); equals != std::string::npos) {
    const std::string key = boost::to_lower_copy(name.substr(0, equals), std::locale::classic());
    const std::string value = name.substr(equals + 1);
    if (key == "sc" || key == "script") return withPropertyValue(UCHAR_SCRIPT, value);
    if (key == "blk" || key == "block") return withPropertyValue(UCHAR_BLOCK, value);
    return key == "gc" || key == "general_category" ? categoryClass(value, flags) : std::nullopt;
  }
  if (name.starts_with("In")) return withPropertyValue(UCHAR_BLOCK, name.substr(2));
  if (name.starts_with("Is")) return classAfterIs(name.substr(2), flags);
  if (flags.unicodeClasses) {
    if (FoundSet found = classAmong(unicodePosixClasses, boost::to_upper_copy(name, std::locale::classic()), flags))
      return found;
  }
  return categoryClass(name, flags);
}

icu::UnicodeSet lineTerminators(const RegexFlags& flags) {
  return setSpelled(flags.unixLines ? R"([\x0A])" : R"([\x0A\x0D\x85\u2028\u2029])");
}

}  // namespace specimen
