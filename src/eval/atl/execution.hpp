#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "model/atl/unit.hpp"
#include "model/objects/object_model.hpp"

/// Runs ATL as Eclipse's EMF-specific virtual machine does.
namespace specimen::atl {

/// A module or query, with all that it names. What it points to must outlive each execution.
struct Program {
  const Unit* main = nullptr;
  std::vector<const Unit*> libraries;
  std::map<std::string, const Model*> metamodels;  ///< Each is from Ecore. Two names may share one.
};

struct Input {
  std::string name;
  const ObjectModel* objects = nullptr;
  /// If it is set, the objects that come from other files can be navigated to, but are no part of this input.
  const SourceFile* file = nullptr;
};

/// An object that a fault is about.
struct Culprit {
  std::string model;
  std::string description;     ///< "the Member 'Jim'"
  std::optional<ObjectId> id;  ///< In the input, if it is from one.
  Span origin;
};

/// A rule or helper that was running.
struct Activation {
  std::string name;  ///< "rule Member2Male"
  Span span;         ///< Where it had got to.
  std::vector<Culprit> objects;
};

enum class FaultKind {
  RuntimeError,
  RuleConflict,
  UnresolvedBinding,
  LostValues,  ///< A feature that takes one value got several.
};

struct Fault {
  FaultKind kind = FaultKind::RuntimeError;
  Span span;
  std::string message;
  std::string hint;
  std::vector<Activation> stack;  ///< The innermost first.
  std::size_t count = 1;          ///< How often it arose at this place. The rest is about the first time.
};

/// What `writeTo` asked for. Running writes no file.
struct WrittenText {
  std::string path;
  std::string text;
  Span span;
};

struct Execution {
  std::optional<Fault> fault;        ///< What stopped it. There are then no outputs.
  std::vector<Fault> warnings;       ///< One for each place and kind.
  std::vector<ObjectModel> outputs;  ///< In the order of the module's heading.
  std::optional<std::string> value;  ///< Of a query.
  std::vector<WrittenText> texts;
  std::vector<std::string> log;  ///< The lines of `println` and `debug`.
};

/// A module needs each input of its heading. Needs a deep stack, and throws LimitReached and Stopped.
Execution execute(const Program& program, const std::vector<Input>& inputs, const Control& control);

}  // namespace specimen::atl
