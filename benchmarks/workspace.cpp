// What a client of the library waits for once a project is loaded. docs/library.md says how to run it.

#include <fmt/core.h>

#include <algorithm>
#include <specimen/specimen.hpp>

namespace {

using specimen::Input;
using specimen::Specification;

constexpr int classCount = 100;

/// A ring of classes, with 20 lines for each. Its revisions differ in one invariant.
Input ringModel(int revision) {
  std::string text = "model Ring\n";
  for (int index = 0; index < classCount; ++index) {
    text += fmt::format(R"(class Account{0}
attributes
  name : String
  balance : Integer
  rate : Real
  isOpen : Boolean
operations
  total() : Integer = balance + next{0}.balance->sum()
end

association Feeds{0} between
  Account{0} [0..1] role previous{0}
  Account{1} [*] role next{0}
end

constraints
context Account{0} inv named: name.size() > 0 and Account{0}.allInstances->isUnique(name)
context Account{0} inv covered: isOpen implies next{0}->forAll(other | other.balance <= self.total())
context Account{0} inv fair: next{0}->select(rate > self.rate)->size() <= {2}

)",
                        index, (index + 1) % classCount, index == 0 ? revision : 1);
  }
  return Input::inMemory("ring.use", text);
}

Input ringState() {
  std::string text;
  for (int index = 0; index < classCount; ++index)
    text += fmt::format("!new Account{0}('a{0}')\n!a{0}.name := 'A'\n!a{0}.balance := {0}\n", index);
  return Input::inMemory("ring.soil", text);
}

/// Prints the median time of `work`, which says whether it got the right answer.
void measure(std::string_view label, const std::function<bool(int round)>& work) {
  constexpr int rounds = 31;
  std::vector<std::chrono::duration<double, std::milli>> times;
  for (int round = 1; round <= rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    if (!work(round)) throw std::runtime_error(fmt::format("a wrong answer in: {}", label));
    times.emplace_back(std::chrono::steady_clock::now() - start);
  }
  std::ranges::sort(times);
  fmt::print("{:8.2f} ms  {}\n", times[rounds / 2].count(), label);
}

}  // namespace

int main() try {
  const Input model = ringModel(0);
  const Input state = ringState();
  const Specification loaded(model);
  const auto isValid = [&](const Specification& ring) {
    return ring.check({state}).conclusion == specimen::Conclusion::Yes;
  };
  fmt::print("A model of {} lines, and a state of {} objects:\n", std::ranges::count(model.text.value(), '\n'),
             classCount);
  measure("load the model, and check the state", [&](int) { return isValid(Specification(model)); });
  measure("check the state again", [&](int) { return isValid(loaded); });
  measure("evaluate an expression in it",
          [&](int) { return loaded.eval("a7.total()", {state}).value.value().text == "7"; });
  measure("re-check the model after an edit",
          [&](int round) { return loaded.edited(ringModel(round)).diagnostics().empty(); });
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
