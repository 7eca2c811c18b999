#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "formats/use/model_draft.hpp"
#include "model/net.hpp"

namespace specimen {

struct NetDraft : ModelDraft {
  std::shared_ptr<Net> net = std::make_shared<Net>();
};

/// Makes the class model that a net is translated to, with `Model::net` set.
void readNet(NetDraft& draft, const SourceFile& file, std::span<const SourceFile* const> constraints);

/// The types that a net declares with `type`. The class model knows only their base types, and has their constraints
/// as invariants and preconditions.
class TypeConstraints {
 public:
  /// Puts the base type wherever an attribute, a global or an argument has such a type. Both must outlive this.
  TypeConstraints(NetDraft& draft, Syntax& netFile);

  /// Checks the constraints themselves, and adds the invariants. All names must have been declared.
  void constrainAttributes();
  /// Those on the argument that is declared at `name`.
  std::vector<Condition> onArgument(Span name, const Binding& argument, Slot firstFree);

 private:
  struct Rule {
    const Syntax* type = nullptr;
    std::size_t depth = 0;  ///< Of the collections around the values that it is about.
  };

  void resolve(Syntax& type, std::size_t depth, std::vector<Rule>& rules) const;
  void resolveMembers(Syntax& parent);
  void refuseOtherUses(const Syntax& syntax);
  Expr holdsFor(Expr value, Rule rule, Slot firstFree);

  NetDraft& draft_;
  ByName<std::pair<const Syntax*, std::vector<Rule>>> types_;  ///< With all the rules that each has or inherits.
  std::map<std::uint32_t, std::vector<Rule>> uses_;            ///< By where the constrained name stands.
  std::vector<const Syntax*> faulty_;
};

/// Declares and checks it as an operation of the net's class.
void addTransition(NetDraft& draft, TypeConstraints& types, const Syntax& syntax);

/// Only arcs make, move and consume tokens, and `tokens` stay bound to theirs.
void checkActions(NetDraft& draft, const Statement& actions, std::span<const Binding> tokens);

}  // namespace specimen
