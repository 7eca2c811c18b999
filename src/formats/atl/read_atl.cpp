#include "formats/atl/read_atl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "formats/atl/expression_reader.hpp"

namespace specimen::atl {
namespace {

bool hasModifier(const Syntax& syntax, std::string_view word) {
  return std::ranges::any_of(syntax.all(SyntaxKind::Modifier),
                             [&](const Syntax* each) { return each->text() == word; });
}

RuleKind ruleKindOf(const Syntax& rule) {
  if (hasModifier(rule, "entrypoint")) return RuleKind::Entrypoint;
  if (hasModifier(rule, "endpoint")) return RuleKind::Endpoint;
  if (rule.has(SyntaxKind::Parameters)) return RuleKind::Called;
  if (!hasModifier(rule, "lazy")) return RuleKind::Matched;
  return hasModifier(rule, "unique") ? RuleKind::UniqueLazy : RuleKind::Lazy;
}

class UnitReader {
 public:
  UnitReader(Unit& unit, Errors& errors) : unit_(unit), errors_(errors), expressions_(unit, errors) {}

  void read(const Syntax& file) {
    for (const Syntax& part : file.children) {
      expressions_.scope = {"self"};
      attempt([&] {
        if (part.is(SyntaxKind::Import)) {
          unit_.libraries.push_back({part[0].string(), part[0].span});
        } else if (part.is(SyntaxKind::Helper)) {
          unit_.helpers.push_back(helper(part));
        } else if (!part.is(SyntaxKind::Rule)) {
          heading(part);
        }
      });
    }
    ruleSyntax_ = file.all(SyntaxKind::Rule);
    if (!ruleSyntax_.empty() && unit_.kind != UnitKind::Module)
      errors_.add(ruleSyntax_[0]->name().span, "only a module has rules");
    unit_.rules = Table<RuleId, Rule>(ruleSyntax_.size());
    scopes_ = Table<RuleId, std::optional<std::vector<std::string>>>(ruleSyntax_.size());
    for (const RuleId id : unit_.rules.ids()) {
      const Syntax& name = ruleSyntax_[id.index]->name();
      // A called rule has no subrules. As with helpers, the last of one name counts.
      if (!ruleSyntax_[id.index]->has(SyntaxKind::Parameters) && !ruleIds_.emplace(name.text(), id).second)
        errors_.add(name.span, fmt::format("there is already a rule '{}'", name.text()));
    }
    for (const RuleId id : unit_.rules.ids()) readRuleOnce(id, 0);
  }

 private:
  void heading(const Syntax& syntax) {
    unit_.name = {syntax[0].string(), syntax[0].span};
    if (!syntax.is(SyntaxKind::Module)) {
      unit_.kind = syntax.is(SyntaxKind::Query) ? UnitKind::Query : UnitKind::Library;
      if (unit_.kind == UnitKind::Query) unit_.query = expressions_.read(syntax[1]);
      return;
    }
    std::set<std::string_view> names;
    const auto model = [&](const Syntax& declared) {
      if (!names.insert(declared[0].text()).second && !unit_.isRefining)
        errors_.add(declared[0].span, fmt::format("there is already a model '{}'", declared[0].text()));
      expressions_.noteMetamodel(declared[1]);
      return ModelDeclaration{declared[0].string(), declared[1].string(), declared.span};
    };
    unit_.isRefining = hasModifier(syntax, "refining");
    unit_.outputs = mapped(syntax[1].children, model);
    unit_.inputs = mapped(syntax.last().children, model);
  }

  /// One that is inherited keeps its slot.
  Variable variable(const Syntax& name, const Syntax& type, std::size_t inherited = 0) {
    const std::span known = std::span(expressions_.scope).first(inherited);
    const auto found = std::ranges::find(known, name.text());
    const Slot slot =
        found != known.end() ? static_cast<Slot>(found - known.begin()) : expressions_.declare(name.string());
    return {name.string(), name.span, expressions_.type(type), slot};
  }

  Helper helper(const Syntax& syntax) {
    Helper made{syntax.name().string(), syntax.name().span};
    if (const Syntax* context = syntax.find(SyntaxKind::Context)) made.context = expressions_.type((*context)[0]);
    const Syntax* parameters = syntax.find(SyntaxKind::Parameters);
    made.isAttribute = parameters == nullptr;
    if (parameters != nullptr)
      made.parameters = mapped(parameters->children, [&](const Syntax& each) { return variable(each[0], each[1]); });
    made.result = expressions_.type(syntax[syntax.children.size() - 2]);
    made.body = expressions_.read(syntax.last());
    return made;
  }

  /// After its parent, whose variables it sees.
  void readRuleOnce(RuleId id, std::size_t depth) {
    if (scopes_[id]) return;
    const Syntax& syntax = *ruleSyntax_[id.index];
    Rule& rule = unit_.rules[id];
    attempt([&] {
      if (const Syntax* parent = syntax.find(SyntaxKind::Parents)) {
        const Syntax& name = (*parent)[0];
        const auto found = ruleIds_.find(name.text());
        if (found == ruleIds_.end() && errors_.skippedNames().contains(name.text())) throw Abandoned{};
        if (found == ruleIds_.end())
          errors_.failUnknown("rule", name.text(), name.span,
                              mapped(ruleIds_, [](const auto& each) { return std::string(each.first); }));
        if (depth > std::min(ruleSyntax_.size(), limits::nesting))
          errors_.fail(name.span, "this rule inherits from itself, or from too many others");
        readRuleOnce(found->second, depth + 1);
        if (scopes_[found->second]->empty()) throw Abandoned{};
        rule.parent = found->second;
      }
      expressions_.scope = rule.parent ? *scopes_[*rule.parent] : std::vector<std::string>{"self"};
      readRule(syntax, rule);
      scopes_[id] = expressions_.scope;
    });
    if (!scopes_[id]) scopes_[id].emplace();
  }

  void readRule(const Syntax& syntax, Rule& rule) {
    rule.name = syntax.name().string();
    rule.span = syntax.name().span;
    rule.kind = ruleKindOf(syntax);
    rule.isAbstract = hasModifier(syntax, "abstract");
    rule.isNoDefault = hasModifier(syntax, "nodefault");
    rule.drops = hasModifier(syntax, "drop");
    if (rule.drops && !unit_.isRefining) errors_.add(rule.span, "only a module in refining mode can drop an object");
    const std::size_t inherited = expressions_.scope.size();
    if (const Syntax* parameters = syntax.find(SyntaxKind::Parameters)) {
      for (const Syntax& each : parameters->children) rule.sources.push_back({variable(each[0], each[1])});
    }
    for (const Syntax* source : syntax.all(SyntaxKind::SourceElement)) {
      SourceElement& element =
          rule.sources.emplace_back(SourceElement{variable((*source)[0][0], (*source)[0][1], inherited)});
      if (rule.parent && element.variable.slot >= inherited)
        errors_.add(element.variable.span, fmt::format("the rule {} has no source '{}'", unit_.rules[*rule.parent].name,
                                                       element.variable.name));
      if (const Syntax* models = source->find(SyntaxKind::Words))
        element.models = mapped(models->children, [](const Syntax& each) { return each.string(); });
    }
    if (const Syntax* guard = syntax.find(SyntaxKind::Guard); guard != nullptr && !guard->children.empty())
      rule.guard = expressions_.read((*guard)[0]);
    for (const Syntax* definition : syntax.all(SyntaxKind::Definition)) {
      Expr value = expressions_.read(definition->last());
      Variable defined = variable((*definition)[0][0], (*definition)[0][1], inherited);
      rule.definitions.push_back({std::move(defined), std::move(value)});
    }
    const std::vector<const Syntax*> targets = syntax.all(SyntaxKind::TargetElement);
    for (const Syntax* target : targets) rule.targets.push_back({variable((*target)[0], (*target)[1], inherited)});
    for (std::size_t i = 0; i < targets.size(); ++i) readTarget(*targets[i], rule.targets[i]);
    if (const Syntax* block = syntax.find(SyntaxKind::Block)) rule.actions = statements(*block);
  }

  void readTarget(const Syntax& syntax, TargetElement& target) {
    if (const Syntax* model = syntax.find(SyntaxKind::Words)) target.model = (*model)[0].string();
    if (const Syntax* loop = syntax.find(SyntaxKind::For)) {
      Expr collection = expressions_.read((*loop)[1]);
      target.forEach = TargetElement::ForEach{expressions_.declare((*loop)[0].string()), std::move(collection)};
    }
    if (const Syntax* reverse = syntax.find(SyntaxKind::Arguments)) {
      for (const Syntax& place : reverse->children) {
        if (!isFeature(place))
          errors_.fail(place.span, "expected the feature of an object, which is to get this target");
        target.reverseBindings.push_back({place[1].string(), place.span, expressions_.read(place[0])});
      }
    }
    for (const Syntax* binding : syntax.all(SyntaxKind::Assign))
      target.bindings.push_back(
          {(*binding)[0].string(), binding->span, expressions_.read(binding->last()), (*binding)[1].text() == "<:="});
    if (target.forEach) expressions_.scope.pop_back();
  }

  static bool isFeature(const Syntax& syntax) { return syntax.is(SyntaxKind::Dot) && syntax.children.size() == 2; }

  std::vector<Statement> statements(const Syntax& block) {
    return mapped(block.children, [&](const Syntax& each) { return statement(each); });
  }

  Statement statement(const Syntax& syntax) {
    Statement made{.span = syntax.span};
    const auto addOperand = [&](const Syntax& operand) { made.operands.push_back(expressions_.read(operand)); };
    if (syntax.is(SyntaxKind::Branch)) {
      made.kind = Statement::Kind::If;
      addOperand(syntax[0]);
      made.body = statements(syntax[1]);
      if (syntax.children.size() > 2) made.otherwise = statements(syntax[2]);
    } else if (syntax.is(SyntaxKind::For)) {
      made.kind = Statement::Kind::For;
      addOperand(syntax[1]);
      made.slot = expressions_.declare(syntax[0].string());
      made.body = statements(syntax[2]);
      expressions_.scope.pop_back();
    } else if (syntax.children.size() == 1) {
      addOperand(syntax[0]);
    } else if (isFeature(syntax[0])) {
      made.kind = Statement::Kind::SetFeature;
      made.feature = syntax[0][1].string();
      made.replaces = syntax[1].text() == "<:=";
      addOperand(syntax[0][0]);
      addOperand(syntax[2]);
    } else {
      if (!syntax[0].is(SyntaxKind::Name))
        errors_.fail(syntax[0].span, "only a variable or a feature can be assigned to");
      made.kind = Statement::Kind::SetVariable;
      made.slot = expressions_.slotOf(syntax[0]);
      addOperand(syntax[2]);
    }
    return made;
  }

  Unit& unit_;
  Errors& errors_;
  ExpressionReader expressions_;
  std::vector<const Syntax*> ruleSyntax_;
  std::map<std::string_view, RuleId> ruleIds_;
  /// The variables of each rule that has been read. Empty if that failed.
  Table<RuleId, std::optional<std::vector<std::string>>> scopes_;
};

}  // namespace

Unit readUnit(const SourceFile& file, std::uint32_t firstSite) {
  Errors errors;
  Unit unit{.siteLimit = firstSite};
  errors.collect([&] { UnitReader(unit, errors).read(parse(Language::Atl, wholeOf(file), errors)); });
  errors.throwIfAny();
  return unit;
}

}  // namespace specimen::atl
