#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/expr.hpp"

namespace specimen {

struct Statement;

/// SOIL, typed. Variables are slots of the same frame that the expressions read.
namespace soil {

struct Block {
  std::vector<Statement> statements;
};

}  // namespace soil

struct Statement {
  std::variant<soil::Block> action;
  Span span;
};

}  // namespace specimen
