#pragma once

#include <doctest/doctest.h>

#include "base/system/stack.hpp"
#include "eval/evaluator.hpp"
#include "support/inputs.hpp"

namespace specimen {

/// Texts, each with what is expected of it.
using Expectations = std::vector<std::pair<std::string, std::string>>;

/// A model and the state that a script leaves.
struct Fixture {
  Inputs inputs;
  Model model;
  ScriptState state;
  Evaluator evaluator{state.objects, inputs.control};

  explicit Fixture(std::string_view modelText = "model M", std::string_view script = "")
      : model(inputs.model(modelText)), state(inputs.state(model, script)) {}

  /// The printed value, or "limit: " and the message.
  std::string valueOf(std::string_view expression) {
    std::vector<Value> frame;
    frame.reserve(state.variables.size());
    for (const auto& variable : state.variables) frame.push_back(variable.second);
    std::string printed;
    try {
      runOnDeepStack([&] { printed = toString(evaluator.evaluate(inputs.expression(state, expression), frame)); });
    } catch (const LimitReached& limit) {
      printed = std::string("limit: ") + limit.what();
    }
    return printed;
  }

  void expect(const Expectations& values) {
    for (const auto& each : values) {
      INFO(each.first);
      CHECK(valueOf(each.first) == each.second);
    }
  }
};

}  // namespace specimen
