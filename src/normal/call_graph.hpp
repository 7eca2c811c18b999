#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "model/model.hpp"

namespace specimen {

/// The queries and derivations that this very node may run. A call of an operation without an OCL body gives nullptr.
std::vector<const Expr*> bodiesRunBy(const Model& model, const Expr& node);

/// The body that a call runs, if it is the same query for every receiver.
const Expr* onlyQueryOf(const Model& model, OperationId operation);

/// A query or a derivation, with its frame: first the objects that it is run on, then the parameters.
struct Body {
  const Expr* expr = nullptr;
  std::size_t receivers = 1;
  std::size_t parameters = 0;
};

std::vector<Body> bodiesOf(const Model& model);

/// Which of a model's queries and derivations always come to an end.
class CallGraph {
 public:
  explicit CallGraph(const Model& model);

  /// Its nodes with those of all that it runs, once for each call. Empty if it may lead to a recursion, or to an
  /// operation without an OCL body.
  std::optional<std::size_t> unfoldedSize(const Expr* body) const;

 private:
  std::unordered_map<const Expr*, std::size_t> sizes_;
};

}  // namespace specimen
