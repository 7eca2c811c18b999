#include "engine/prove/elements.hpp"

#include <algorithm>

#include "ground/values/merge.hpp"

namespace specimen {

Elements listed(Circuit& circuit, std::vector<Guarded<Sym>> items) {
  std::erase_if(items, [](const Guarded<Sym>& item) { return item.guard == never; });
  const auto some = [&circuit, items](const Elements::Predicate& holds) {
    return circuit.any(mapped(items, [&](const auto& item) { return circuit.both(item.guard, holds(item.value)); }));
  };
  const auto sum = [&circuit, items](const Elements::Weight& weight) {
    const TermId zero = circuit.terms().integer(0);
    TermId total = zero;
    for (const auto& [guard, value] : items)
      total = circuit.terms().plus(total, circuit.terms().choice(guard, weight(value), zero));
    return total;
  };
  return {some, sum};
}

Elements filtered(Circuit& circuit, const Elements& source, const Elements::Predicate& keeps) {
  return flatMapped(source,
                    [&circuit, keeps](const Sym& element) { return listed(circuit, {{keeps(element), element}}); });
}

Elements joined(Circuit& circuit, const std::vector<Guarded<Elements>>& parts) {
  if (parts.size() == 1 && parts.front().guard == always) return parts.front().value;
  const auto present = filtered(parts, [](const Guarded<Elements>& part) { return part.guard != never; });
  const auto inAnyPart = [&circuit, present](const auto& holdsIn) {
    return circuit.any(
        mapped(present, [&](const Guarded<Elements>& part) { return circuit.both(part.guard, holdsIn(part.value)); }));
  };
  Elements all{[inAnyPart](const Elements::Predicate& holds) {
    return inAnyPart([&](const Elements& part) { return part.some(holds); });
  }};
  if (std::ranges::all_of(present, [](const Guarded<Elements>& part) { return static_cast<bool>(part.value.has); }))
    all.has = [inAnyPart](const Sym& element) {
      return inAnyPart([&](const Elements& part) { return part.has(element); });
    };
  if (std::ranges::any_of(parts, [](const Guarded<Elements>& part) { return !part.value.sum; })) return all;
  all.sum = [&circuit, present](const Elements::Weight& weight) {
    const TermId zero = circuit.terms().integer(0);
    TermId total = zero;
    for (const auto& [guard, part] : present)
      total = circuit.terms().plus(total, circuit.terms().choice(guard, part.sum(weight), zero));
    return total;
  };
  return all;
}

Elements flatMapped(const Elements& source, const SharedFunction<Elements, Sym>& ofElement) {
  Elements all{[some = source.some, ofElement](const Elements::Predicate& holds) {
    return some([=](const Sym& element) { return ofElement(element).some(holds); });
  }};
  if (!source.sum) return all;
  all.sum = [sum = source.sum, ofElement](const Elements::Weight& weight) {
    return sum([=](const Sym& element) {
      const Elements inner = ofElement(element);
      return inner.sum ? inner.sum(weight) : throw Inexpressible();
    });
  };
  return all;
}

Operand mergeOperands(Circuit& circuit, const std::vector<Guarded<Operand>>& branches, const Sym& otherwise) {
  std::vector<Guarded<Sym>> values;
  std::vector<Guarded<Elements>> parts;
  for (const auto& [guard, branch] : branches) {
    if (guard == always) return branch;
    values.push_back({guard, branch.value});
    if (branch.elements && guard != never) parts.push_back({guard, *branch.elements});
  }
  Operand merged{mergeOr(circuit, std::move(values), otherwise)};
  if (!parts.empty()) merged.elements = std::make_shared<const Elements>(joined(circuit, parts));
  return merged;
}

}  // namespace specimen
