#include "jobs/mutation/operators/mutants.hpp"

#include <fmt/core.h>

#include <set>

#include "base/digest.hpp"
#include "engine/reachable_expressions.hpp"
#include "formats/xmi/xml.hpp"
#include "jobs/mutation/operators/end_retyping.hpp"
#include "jobs/mutation/operators/operators.hpp"

namespace specimen {
namespace {

constexpr std::size_t idDigits = 10;

std::string edited(Span whole, Span part, std::string_view text) {
  return std::string(textOf(whole)).replace(part.begin - whole.begin, part.end - part.begin, text);
}

/// A multiplicity decides the type of a navigation, and must suit the ends that are related to its own.
bool mayBreakModel(const End& end, const Multiplicity& other) {
  return other.isMany() != end.multiplicity.isMany() || !end.subsets.empty() || !end.subsettedBy.empty() ||
         !end.redefines.empty() || !end.redefinedBy.empty();
}

/// Whether the body, standing in for the site's own, may lead back to the site.
bool recurses(const Model& model, const Site& site, const Expr& body) {
  std::set<const Expr*> own;
  forEachNode(body, [&](const Expr& expr) { own.insert(&expr); });
  bool isReached = false;
  forEachRunBy(model, {&body}, [&](const Expr& expr) {
    isReached =
        isReached || (!own.contains(&expr) && expr.span.file == site.span.file && expr.span.begin == site.span.begin);
  });
  return isReached;
}

std::optional<Meaning> meaningOf(const Model& model, const Site& site, const Edit& edit, std::string_view text,
                                 VariantReader& reader, const std::function<EndRetyping&()>& retyping) {
  if (site.isTextual) return reader.toleratesEdit(edit.span, edit.text) ? std::optional(Meaning()) : std::nullopt;
  if (site.kind == SiteKind::Multiplicity) {
    if (mayBreakModel(model.ends[site.end], edit.multiplicity)) {
      const std::optional<bool> isTolerated = retyping().tolerates(site.end, edit.multiplicity);
      if (!(isTolerated ? *isTolerated : reader.toleratesEdit(edit.span, edit.text))) return std::nullopt;
    }
    return Meaning{.multiplicity = edit.multiplicity};
  }
  std::optional<Expr> body = reader.bodyFrom(site, text);
  // A definition that is newly made in terms of itself has no value to compare.
  if (!body || (recurses(model, site, *body) && !recurses(model, site, site.original.body))) return std::nullopt;
  return Meaning{std::move(*body)};
}

}  // namespace

std::pair<Span, std::string> Mutant::inFile() const {
  const SourceFile* host = span.file->host;
  if (host == nullptr) return {span, replacement};
  return {inHost(span), escapedForAttribute(replacement, host->text[span.file->hostOffsets.front() - 1])};
}

std::string Mutant::editedFile() const {
  const auto [place, text] = inFile();
  return edited(wholeOf(*place.file), place, text);
}

std::vector<Mutant> mutantsOf(const Model& model, std::span<const SourceFile* const> files, std::span<const Site> sites,
                              std::span<const std::string> operators, Sources& sources, const Control& control) {
  VariantReader reader(model, {files.begin(), files.end()}, sources);
  std::optional<EndRetyping> madeOnce;
  const auto retyping = [&]() -> EndRetyping& { return madeOnce ? *madeOnce : madeOnce.emplace(model, files); };
  std::vector<Mutant> mutants;
  for (const Site& site : sites) {
    const Span whole = reader.syntaxOf(site).span;
    std::set<std::string> seen{digestOf(textOf(whole))};
    for (const Edit& edit : editsOf(site, operators, reader)) {
      control.throwIfStopped();
      const std::string text = edited(whole, edit.span, edit.text);
      if (!seen.insert(digestOf(text)).second) continue;
      std::optional<Meaning> meaning = meaningOf(model, site, edit, text, reader, retyping);
      if (!meaning) continue;
      const std::string identity =
          fmt::format("{} {}\n{}\n{}", static_cast<int>(site.kind), site.name, textOf(whole), text);
      mutants.push_back({digestOf(identity).substr(0, idDigits),
                         edit.operatorName,
                         edit.span,
                         edit.text,
                         {&site, std::move(*meaning)}});
    }
  }
  return mutants;
}

}  // namespace specimen
