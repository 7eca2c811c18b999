// Damages the project's own files, a token each in several declarations, and compares the errors with the damage.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <random>
#include <ranges>
#include <regex>

#include "faults.hpp"
#include "formats/model_files.hpp"
#include "formats/soil/read_script.hpp"
#include "formats/syntax/syntax.hpp"

namespace specimen {
namespace {

struct Subject {
  std::string file;
  std::string model;  ///< If the file is not the model's first.
};

struct Token {
  std::size_t begin = 0;
  std::string text;
  std::uint32_t line = 0;
  std::size_t declaration = 0;
};

/// Keeps the lines where they are.
struct Damage {
  Token token;
  std::size_t length = 0;
  std::string replacement;
  std::uint32_t noticedOn = 0;  ///< A token that is missing at the end of a line is missed on a later one.
};

std::vector<Token> tokensOf(const SourceFile& file) {
  static const std::regex token(R"(--.*|# .*|'[^'\n]*'|\w+|->|::|:=|<>|<=|>=|\.\.|\S)");
  static const std::regex opening(
      R"(abstract|class|association\w*|aggregation|composition|enum|context|inv|def|type|token|place|transition|\[)");
  const bool isByLine = file.name.ends_with(".soil") || file.name.ends_with(".properties");
  std::vector<Token> tokens;
  std::size_t declaration = 0;
  for (std::sregex_iterator it(file.text.begin(), file.text.end(), token); it != std::sregex_iterator(); ++it) {
    if (it->str().starts_with("--") || it->str().starts_with("# ")) continue;
    const auto begin = static_cast<std::uint32_t>(it->position());
    const std::uint32_t line = positionOf({&file, begin, begin}).line;
    if ((tokens.empty() || tokens.back().line != line) && (isByLine || std::regex_match(it->str(), opening)))
      ++declaration;
    tokens.push_back({begin, it->str(), line, declaration});
  }
  return tokens;
}

class Trials {
 public:
  explicit Trials(const Subject& subject)
      : file_(inputs_.sources.load(projectPath("models/" + subject.file))), tokens_(tokensOf(file_)) {
    if (!subject.model.empty()) modelFile_ = &inputs_.sources.load(projectPath("models/" + subject.model));
    if (modelFile_ != nullptr) model_ = readModelFiles(std::array{modelFile_}, inputs_.sources, inputs_.warnings);
    REQUIRE(errorsIn(file_).empty());
  }

  struct Outcome {
    bool isExact = false;
    bool isOnSameLines = false;
    bool hasSurplus = false;
    std::string account;
  };

  Outcome run(std::size_t most) {
    std::vector<Damage> damages;
    constexpr int tries = 200;
    for (int i = 0; i < tries && damages.size() < most; ++i) {
      Damage damage = anyDamage();
      const auto isNear = [&](const Damage& other) { return other.token.declaration == damage.token.declaration; };
      if (std::ranges::any_of(damages, isNear)) continue;
      damage.noticedOn = lineOfSyntaxError(damaged({damage}));
      if (damage.noticedOn != 0) damages.push_back(std::move(damage));
    }
    REQUIRE(!damages.empty());
    std::ranges::sort(damages, {}, [](const Damage& damage) { return damage.token.begin; });
    const SourceFile& file = damaged(damages);
    std::vector<Diagnostic> errors = errorsIn(file);
    // A name whose declaration is deleted is truly unknown.
    for (const Damage& damage : damages) {
      std::erase_if(errors, [&](const Diagnostic& error) {
        return damage.length > damage.replacement.size() && error.message.starts_with("unknown") &&
               textOf(error.span) == damage.token.text;
      });
    }
    Outcome outcome{errors.size() == damages.size(), errors.size() == damages.size(), errors.size() > damages.size(),
                    summaryOf(errors)};
    for (std::size_t i = 0; i < damages.size(); ++i) {
      const Damage& damage = damages[i];
      const std::uint32_t line = outcome.isExact ? positionOf(errors[i].span).line : 0;
      outcome.isOnSameLines = outcome.isOnSameLines && line == damage.token.line;
      outcome.isExact = line == damage.token.line || line == damage.noticedOn;
      const std::uint32_t start = file.lineStarts[damage.token.line - 1];
      outcome.account += fmt::format("\n  line {}: {}", damage.token.line, lineOf({&file, start, start}));
    }
    return outcome;
  }

 private:
  Damage anyDamage() {
    const std::size_t at = random_() % tokens_.size();
    const Token& token = tokens_[at];
    const std::size_t kind = random_() % 3;
    const bool isSpaced =
        token.begin == 0 || std::isspace(static_cast<unsigned char>(file_.text[token.begin - 1])) != 0;
    if (kind == 0) return {token, 0, tokens_[random_() % tokens_.size()].text + " "};
    if (kind == 1 || at + 1 == tokens_.size() || tokens_[at + 1].line != token.line)
      return {token, token.text.size() + (file_.text[token.begin + token.text.size()] == ' ' ? 1 : 0),
              isSpaced ? "" : " "};
    const Token& next = tokens_[at + 1];
    return {token, next.begin + next.text.size() - token.begin,
            (isSpaced ? "" : " ") + next.text + " " + token.text + " "};
  }

  const SourceFile& damaged(const std::vector<Damage>& damages) {
    std::string text = file_.text;
    for (const Damage& damage : std::views::reverse(damages))
      text.replace(damage.token.begin, damage.length, damage.replacement);
    return inputs_.sources.add(file_.name, text);
  }

  bool is(std::string_view extension) const { return file_.name.ends_with(extension); }

  /// By the parser without recovery; 0 if there is none.
  std::uint32_t lineOfSyntaxError(const SourceFile& file) {
    try {
      if (is(".use")) parse(Language::Model, wholeOf(file));
      if (is(".net")) parse(Language::Net, wholeOf(file));
      if (is(".ct")) parse(Language::Terms, wholeOf(file));
      if (is(".ocl")) parse(Language::CompleteOcl, wholeOf(file), Dialect::Omg);
      for (std::size_t i = 0; is(".soil") && i + 1 < file.lineStarts.size(); ++i)
        parse(Language::Command, {&file, file.lineStarts[i], file.lineStarts[i + 1] - 1});
      if (!is(".properties")) return 0;
      const Syntax keys = parse(Language::Bounds, wholeOf(file));
      // Only the first section is read.
      for (std::size_t i = 0; i < keys.children.size() && (i == 0 || keys[i].is(SyntaxKind::Entry)); ++i) {
        if (keys[i].is(SyntaxKind::Entry) && file_.text.find("\n" + keys[i][0].string() + " ") != std::string::npos)
          parse(Language::BoundsValue, keys[i][1].span);
      }
    } catch (const InputError& error) {
      return positionOf(error.diagnostics().front().span).line;
    }
    return 0;
  }

  std::vector<Diagnostic> errorsIn(const SourceFile& file) {
    std::vector<Diagnostic> warnings;
    if (is(".ct")) return tryReadTerms(model_, file).errors();
    if (is(".properties")) return tryReadBounds(model_, file, {}, warnings).errors();
    if (is(".soil")) return tryReadScript(model_, file, inputs_.sources, {}, warnings).errors();
    if (is(".ocl")) return tryReadModelFiles(std::array{modelFile_, &file}, inputs_.sources, warnings).errors();
    return tryReadModelFiles(std::array{&file}, inputs_.sources, warnings).errors();
  }

  Inputs inputs_;
  const SourceFile& file_;
  const SourceFile* modelFile_ = nullptr;
  Model model_;
  std::vector<Token> tokens_;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same damage in each run.
};

}  // namespace

TEST_CASE("damage in k declarations gives k errors, each where its damage is") {
  const std::vector<Subject> subjects{
      {"library/library.use"},
      {"bibliography/revision3.use"},
      {"families/right.use"},
      {"tables/right.use"},
      {"load-balancer/balancer.net"},
      {"museum/museum.ocl", "museum/museum.ecore"},
      {"families-to-persons/families-to-persons.ocl", "families-to-persons/families.ecore"},
      {"bibliography/catalogue.ct", "bibliography/catalogue.use"},
      {"bibliography/two-volumes.soil", "bibliography/revision3.use"},
      {"library/opening.soil", "library/library.use"},
      {"bibliography/publishing.properties", "bibliography/revision3.use"},
      {"tables/tables.properties", "tables/right.use"}};
  constexpr std::size_t rounds = 100;
  std::size_t exact = 0;
  std::size_t onSameLines = 0;
  std::size_t withSurplus = 0;
  std::string misses;
  for (const Subject& subject : subjects) {
    Trials trials(subject);
    for (std::size_t round = 0; round < rounds; ++round) {
      const Trials::Outcome outcome = trials.run(1 + round % 5);
      exact += outcome.isExact ? 1 : 0;
      onSameLines += outcome.isOnSameLines ? 1 : 0;
      withSurplus += outcome.hasSurplus ? 1 : 0;
      if (!outcome.isExact) misses += fmt::format("\n\n{}\n{}", subject.file, outcome.account);
    }
  }
  const std::size_t all = rounds * subjects.size();
  INFO("of ", all, ": ", exact, " exact, ", onSameLines, " on the damaged lines, ", withSurplus, " with too many",
       misses);
  CHECK(exact * 100 >= all * 93);
  CHECK(withSurplus * 100 <= all);
}

}  // namespace specimen
