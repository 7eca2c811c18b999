#include "jobs/mutation/operators/operators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "jobs/mutation/operators/mutants.hpp"
#include "jobs/mutation/operators/ocl_text.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

using Words = std::initializer_list<std::string_view>;

const Syntax& withoutParentheses(const Syntax& node) {
  return node.is(SyntaxKind::Parenthesized) ? withoutParentheses(node[0]) : node;
}

bool isNegation(const Syntax& node) {
  return node.is(SyntaxKind::Unary) && node[0].text() == "not";
}

/// One expression as it is written, with the ways to edit it.
struct Place {
  const Syntax& node;
  Precedence needed;
  bool isNegated;
  /// All that the type checker made of this text, outermost first: `a.b` on a collection is also a loop.
  std::vector<const Expr*> exprs;
  VariantReader& reader;
  std::vector<Edit>& edits;

  template <class Kind>
  bool is(Kind kind) const {
    return std::ranges::any_of(exprs, [&](const Expr* expr) { return expr->is(kind); });
  }
  const Type& type() const { return exprs[exprs.front()->is(Op::SetOf) ? 1 : 0]->type; }
  bool isNumber() const { return type().is(TypeKind::Integer) || type().is(TypeKind::Real); }
  bool isLiteral() const { return exprs.front()->as<node::Literal>() != nullptr; }
  bool hasOperator(Words operators) const {
    return node.is(SyntaxKind::Binary) && std::ranges::count(operators, node[1].text()) > 0;
  }
  /// What follows the `.` or `->`, or the bare name; nullptr for any other expression.
  const Syntax* feature() const {
    if (node.is(SyntaxKind::Dot) || node.is(SyntaxKind::Arrow)) return &node[1];
    return node.is(SyntaxKind::Feature) ? &node : nullptr;
  }

  OclText oclTextOf(const Syntax& expression) const { return OclText::of(expression, reader.dialect()); }
  OclText joined(const OclText& left, std::string_view binaryOperator, const OclText& right) const {
    return infixed(left, binaryOperator, right, reader.dialect());
  }

  void edit(Span span, std::string text) const {
    edits.push_back({.span = span, .text = setApart(span, std::move(text))});
  }
  void become(const OclText& oclText) const { edit(node.span, oclText.bindingLike(needed)); }
  void useOperator(std::string_view other) const {
    if (other == node[1].text()) return;
    if (precedenceOf(other, reader.dialect()) >= needed && keepsOperands(node, other, reader.dialect()))
      return edit(node[1].span, std::string(other));
    become(joined(oclTextOf(node[0]), other, oclTextOf(node[2])));
  }
  void swapOperator(std::string_view from, std::string_view to) const {
    if (hasOperator({from})) useOperator(to);
  }
  template <class Kind>
  void rename(Kind kind, std::string name) const {
    if (is(kind) && feature() != nullptr) edit(feature()->name().span, std::move(name));
  }
};

void negateQuantifier(const Place& place, LoopKind kind, std::string_view dual) {
  if (!place.is(kind)) return;
  const Span name = place.feature()->name().span;
  const Syntax& body = place.feature()->find(SyntaxKind::Arguments)->last();
  const std::string_view between = textOf({name.file, name.end, body.span.begin});
  place.edit({name.file, name.begin, body.span.end},
             fmt::format("{}{}{}", dual, between, prefixed("not", place.oclTextOf(body)).text));
}

void negateConnective(const Place& place, std::string_view connective, std::string_view dual) {
  if (!place.hasOperator({connective})) return;
  place.become(place.joined(prefixed("not", place.oclTextOf(place.node[0])), dual,
                            prefixed("not", place.oclTextOf(place.node[2]))));
}

void negateEquality(const Place& place) {
  place.swapOperator("=", "<>");
  place.swapOperator("<>", "=");
}

void negateGreater(const Place& place) {
  place.swapOperator(">=", "<");
  place.swapOperator(">", "<=");
}

void negateLess(const Place& place) {
  place.swapOperator("<=", ">");
  place.swapOperator("<", ">=");
}

void negateLiteral(const Place& place) {
  if (place.node.is(SyntaxKind::Boolean)) place.become({place.node.text() == "true" ? "false" : "true"});
}

void dropAtPre(const Place& place) {
  if (place.feature() == nullptr) return;
  if (const Syntax* atPre = place.feature()->find(SyntaxKind::AtPre)) place.edit(atPre->span, "");
}

void negateMembership(const Place& place) {
  place.rename(Op::Includes, "excludes");
  place.rename(Op::Excludes, "includes");
}

void swapExtremes(const Place& place) {
  for (const Op op : {Op::Min, Op::Smallest}) place.rename(op, "max");
  for (const Op op : {Op::Max, Op::Largest}) place.rename(op, "min");
}

void swapEnds(const Place& place) {
  place.rename(Op::First, "last");
  place.rename(Op::Last, "first");
}

void negateEmptySelection(const Place& place) {
  const Expr& expr = *place.exprs.front();
  if (expr.is(Op::IsEmpty) && expr.operands[0].is(LoopKind::Select)) place.rename(Op::IsEmpty, "notEmpty");
}

void negateCondition(const Place& place) {
  if (!place.node.is(SyntaxKind::If)) return;
  const Syntax& condition = withoutParentheses(place.node[0]);
  place.edit(condition.span,
             isNegation(condition) ? condition[1].string() : prefixed("not", place.oclTextOf(condition)).text);
}

void swapBranches(const Place& place) {
  if (!place.node.is(SyntaxKind::If)) return;
  const Span then = place.node[1].span;
  const Span otherwise = place.node[2].span;
  const std::string_view between = textOf({then.file, then.end, otherwise.begin});
  place.edit({then.file, then.begin, otherwise.end}, fmt::format("{}{}{}", setApart(then, place.node[2].string()),
                                                                 between, setApart(otherwise, place.node[1].string())));
}

void swapOneAndExists(const Place& place) {
  place.rename(LoopKind::One, "exists");
  place.rename(LoopKind::Exists, "one");
}

void dropConjunct(const Place& place) {
  if (!place.hasOperator({"and"})) return;
  for (const std::size_t dropped : {0, 2}) {
    const Syntax& conjunct = withoutParentheses(place.node[dropped]);
    const bool isSingle = !conjunct.is(SyntaxKind::Binary) || conjunct[1].text() != "and";
    if (isSingle) place.become(place.oclTextOf(place.node[2 - dropped]));
  }
}

void useOtherProperty(const Place& place) {
  const auto read = std::ranges::find_if(place.exprs, [](const Expr* expr) {
    return expr->as<node::Attribute>() != nullptr || expr->as<node::Navigate>() != nullptr ||
           expr->as<node::LinkObjects>() != nullptr || expr->as<node::LinkEnd>() != nullptr;
  });
  if (read == place.exprs.end() || place.feature() == nullptr) return;
  const Syntax& written = place.feature()->name();
  for (const auto& [name, type] : place.reader.propertiesOf((*read)->operands[0].type.classId())) {
    if (name != written.text() && type == (*read)->type) place.edit(written.span, name);
  }
}

void forceSign(const Place& place) {
  if (!place.isNumber() || place.isLiteral()) return;
  const bool isNeverNegative = place.is(Op::Size) || place.is(Op::Count) || place.is(Op::Length) || place.is(Op::Abs);
  const OclText magnitude = isNeverNegative ? place.oclTextOf(place.node) : invoked(place.oclTextOf(place.node), "abs");
  if (!isNeverNegative) place.become(magnitude);
  place.become(prefixed("-", magnitude));
  place.become({"0"});
}

void replaceArithmetic(const Place& place) {
  const Words operators{"+", "-", "*", "/", "div"};
  const bool isInfix = place.hasOperator(operators);
  const bool isCall = place.node.is(SyntaxKind::Dot) && (place.is(Op::Mod) || place.is(Op::Div));
  if (!place.isNumber() || !(isInfix || isCall)) return;
  const OclText left = place.oclTextOf(place.node[0]);
  const OclText right = place.oclTextOf(isInfix ? place.node[2] : place.feature()->find(SyntaxKind::Arguments)->last());
  for (const std::string_view other : operators) {
    if (isInfix) place.useOperator(other);
    if (isCall && other != place.feature()->name().text()) place.become(place.joined(left, other, right));
  }
  if (!place.is(Op::Mod)) place.become(invoked(left, "mod", right.text));
}

void replaceConnective(const Place& place) {
  const Words connectives{"and", "or", "xor", "implies"};
  if (!place.hasOperator(connectives)) return;
  for (const std::string_view other : connectives) place.useOperator(other);
  place.become(place.oclTextOf(place.node[0]));
  place.become(place.oclTextOf(place.node[2]));
  place.become({place.hasOperator({"and"}) ? "false" : "true"});
}

void replaceRelation(const Place& place) {
  const Words relations{"<", "<=", ">", ">=", "=", "<>"};
  if (!place.hasOperator(relations)) return;
  for (const std::string_view other : relations) place.useOperator(other);
  place.become({"true"});
  place.become({"false"});
}

void insertUnary(const Place& place) {
  const OclText own = place.oclTextOf(place.node);
  if (place.type().is(TypeKind::Boolean) && !place.isLiteral() && !place.isNegated) place.become(prefixed("not", own));
  if (!place.isNumber() || place.node.is(SyntaxKind::Null)) return;
  if (own.text != "0") place.become(prefixed("-", own));
  place.become(place.joined(own, "+", {"1"}));
  place.become(place.joined(own, "-", {"1"}));
}

void moveBounds(const Site& site, VariantReader& reader, std::vector<Edit>& edits) {
  const Multiplicity& original = site.original.multiplicity;
  for (std::size_t index = 0; index < original.ranges.size(); ++index) {
    const auto use = [&](std::int64_t lower, std::optional<std::int64_t> upper) {
      if (lower < 0 || (upper && *upper < std::max<std::int64_t>(lower, 1))) return;
      Multiplicity moved = original;
      moved.ranges[index] = {lower, upper};
      auto [span, text] = reader.editFor(site, moved);
      edits.push_back({.span = span, .text = std::move(text), .multiplicity = moved});
    };
    const auto [lower, upper] = original.ranges[index];
    use(lower - 1, upper);
    use(lower + 1, upper);
    if (upper) {
      use(lower, *upper - 1);
      use(lower, *upper + 1);
      use(lower, std::nullopt);
    } else {
      use(lower, std::max<std::int64_t>(lower, 1));
      use(lower, std::max<std::int64_t>(lower, 1) + 1);
    }
  }
}

void dropStatementsIn(const Syntax& syntax, std::vector<Edit>& edits) {
  for (const Syntax& child : syntax.children) {
    const bool isSimple = !child.is(SyntaxKind::Block) && !child.has(SyntaxKind::Block);
    if (syntax.is(SyntaxKind::Block) && isSimple && !child.is(SyntaxKind::Declare))
      edits.push_back({.span = child.span});
    dropStatementsIn(child, edits);
  }
}

void dropActions(const Site& actions, VariantReader& reader, std::vector<Edit>& edits) {
  dropStatementsIn(reader.syntaxOf(actions), edits);
}

/// Each other place that holds the same type of token.
void useOtherPlaces(const Site& arc, VariantReader& reader, std::vector<Edit>& edits) {
  const Syntax& written = reader.syntaxOf(arc).last();
  const auto& places = reader.model().net->places;
  const ClassId tokens = std::ranges::find(places, written.text(), &Net::Place::name)->holds.cls;
  for (const Net::Place& place : places) {
    if (place.holds.cls == tokens && place.name != written.text())
      edits.push_back({.span = written.span, .text = place.name});
  }
}

/// The token is then consumed, or never made.
void dropOutputArc(const Site& arc, VariantReader& reader, std::vector<Edit>& edits) {
  if (reader.syntaxOf(arc).is(SyntaxKind::OutputArc)) edits.push_back({.span = arc.span});
}

struct Operator {
  std::string_view name;
  std::string_view set;
  void (*apply)(const Place&) = nullptr;
  // For one that edits no expression.
  SiteKind kind = SiteKind::Invariant;
  void (*applyToSite)(const Site&, VariantReader&, std::vector<Edit>&) = nullptr;
};

// Of two operators that give the same text, the earlier has the mutant.
constexpr Operator allOperators[] = {
    {"JL1", "jin-lano", negateEquality},
    {"JL2", "jin-lano", negateGreater},
    {"JL3", "jin-lano", negateLess},
    {"JL4", "jin-lano", negateLiteral},
    {"JL5", "jin-lano", dropAtPre},
    {"JL6", "jin-lano", [](const Place& place) { negateQuantifier(place, LoopKind::ForAll, "exists"); }},
    {"JL7", "jin-lano", [](const Place& place) { negateQuantifier(place, LoopKind::Exists, "forAll"); }},
    {"JL8", "jin-lano", negateMembership},
    {"JL9", "jin-lano", [](const Place& place) { place.rename(LoopKind::Select, "reject"); }},
    {"JL10", "jin-lano", swapExtremes},
    {"JL11", "jin-lano", swapEnds},
    {"JL12", "jin-lano", negateEmptySelection},
    {"JL13", "jin-lano", [](const Place& place) { negateConnective(place, "and", "or"); }},
    {"JL14", "jin-lano", [](const Place& place) { negateConnective(place, "or", "and"); }},
    {"JL15", "jin-lano", negateCondition},
    {"JL16", "jin-lano", swapBranches},
    {"multiplicity", "structure", nullptr, SiteKind::Multiplicity, moveBounds},
    {"one-exists", "structure", swapOneAndExists},
    {"drop-conjunct", "structure", dropConjunct},
    {"other-property", "structure", useOtherProperty},
    {"ABS", "offutt", forceSign},
    {"AOR", "offutt", replaceArithmetic},
    {"LCR", "offutt", replaceConnective},
    {"ROR", "offutt", replaceRelation},
    {"UOI", "offutt", insertUnary},
    {"drop-action", "behaviour", nullptr, SiteKind::Actions, dropActions},
    {"other-place", "behaviour", nullptr, SiteKind::Arc, useOtherPlaces},
    {"drop-arc", "behaviour", nullptr, SiteKind::Arc, dropOutputArc},
};

/// Finds the places of one site.
struct PlaceFinder {
  VariantReader& reader;
  std::vector<Edit>& edits;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<const Expr*>> exprs;
  std::vector<Place> places;

  void walk(const Syntax& node, Precedence needed, bool isNegated) {
    const auto typed = exprs.find({node.span.begin, node.span.end});
    if (typed != exprs.end() && !node.is(SyntaxKind::Name) && !node.is(SyntaxKind::Range)) {
      places.push_back({node, needed, isNegated, typed->second, reader, edits});
    }
    const bool negates = isNegation(node) || (isNegated && node.is(SyntaxKind::Parenthesized));
    for (std::size_t position = 0; position < node.children.size(); ++position) {
      walk(node[position], neededAt(node, position, reader.dialect()), negates);
    }
  }
};

bool isSameWord(std::string_view left, std::string_view right) {
  return std::ranges::equal(
      left, right, [](unsigned char one, unsigned char other) { return std::tolower(one) == std::tolower(other); });
}

}  // namespace

std::vector<std::string> operatorsNamed(std::span<const std::string> names) {
  const auto standsFor = [](const std::string& name, const Operator& one) {
    return isSameWord(name, one.name) || isSameWord(name, one.set) || isSameWord(name, "all");
  };
  std::vector<std::string> chosen;
  std::vector<std::string> known;
  for (const Operator& one : allOperators) {
    known.insert(known.end(), {std::string(one.name), std::string(one.set)});
    if (names.empty() || std::ranges::any_of(names, [&](const std::string& name) { return standsFor(name, one); }))
      chosen.emplace_back(one.name);
  }
  for (const std::string& name : names) {
    if (std::ranges::any_of(allOperators, [&](const Operator& one) { return standsFor(name, one); })) continue;
    const std::string suggestion = suggestName(name, known);
    throw InputError({}, fmt::format("'{}' is neither a mutation operator nor a set of them", name),
                     suggestion.empty() ? "the sets are jin-lano, offutt, structure, behaviour and all" : suggestion);
  }
  return chosen;
}

std::vector<Edit> editsOf(const Site& site, std::span<const std::string> operators, VariantReader& reader) {
  const Syntax& syntax = reader.syntaxOf(site);

  std::vector<Edit> edits;
  PlaceFinder finder{reader, edits};
  if (site.kind != SiteKind::Multiplicity && site.kind != SiteKind::Arc) {
    forEachNode(site.original.body,
                [&](const Expr& expr) { finder.exprs[{expr.span.begin, expr.span.end}].push_back(&expr); });
    finder.walk(syntax, Precedence::Open, false);
  }
  for (const Operator& one : allOperators) {
    if (std::ranges::count(operators, one.name) == 0) continue;
    const std::size_t first = edits.size();
    if (one.apply != nullptr) {
      for (const Place& place : finder.places) one.apply(place);
    } else if (one.kind == site.kind) {
      one.applyToSite(site, reader, edits);
    }
    for (Edit& edit : std::span(edits).subspan(first)) edit.operatorName = one.name;
  }
  return edits;
}

}  // namespace specimen
