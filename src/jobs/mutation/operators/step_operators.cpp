#include "jobs/mutation/operators/step_operators.hpp"

#include <algorithm>

#include "model/net.hpp"

namespace specimen {
namespace {

void dropStatementsIn(const Syntax& syntax, std::vector<Edit>& edits) {
  for (const Syntax& child : syntax.children) {
    const bool isSimple = !child.is(SyntaxKind::Block) && !child.has(SyntaxKind::Block);
    if (syntax.is(SyntaxKind::Block) && isSimple && !child.is(SyntaxKind::Declare))
      edits.push_back({.span = child.span});
    dropStatementsIn(child, edits);
  }
}

}  // namespace

void dropActions(const Site& actions, VariantReader& reader, std::vector<Edit>& edits) {
  dropStatementsIn(reader.syntaxOf(actions), edits);
}

void useOtherPlaces(const Site& arc, VariantReader& reader, std::vector<Edit>& edits) {
  const Syntax& written = reader.syntaxOf(arc).last();
  const auto& places = reader.model().net->places;
  const ClassId tokens = std::ranges::find(places, written.text(), &Net::Place::name)->holds.cls;
  for (const Net::Place& place : places) {
    if (place.holds.cls == tokens && place.name != written.text())
      edits.push_back({.span = written.span, .text = place.name});
  }
}

void dropOutputArc(const Site& arc, VariantReader& reader, std::vector<Edit>& edits) {
  if (reader.syntaxOf(arc).is(SyntaxKind::OutputArc)) edits.push_back({.span = arc.span});
}

}  // namespace specimen
