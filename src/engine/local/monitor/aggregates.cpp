#include "engine/local/monitor/aggregates.hpp"

#include "base/hash.hpp"
#include "base/overloaded.hpp"
#include "base/vectors.hpp"

namespace specimen {

Aggregates::Aggregates(WorkingState& state, const RuleBook& rules)
    : state_(state), rules_(rules), contents_(rules.size()) {
  state.answerUnknowns([this](const Expr& expr, std::span<const Value> operands) { return valueOf(expr, operands); });
}

Aggregates::Hash Aggregates::hashOf(std::span<const Value> keys) {
  Hash hash = 0;
  for (const Value& key : keys) hash = mixHash(hash, ValueHash()(key));
  return std::max(hash, nowhere + 1);
}

std::optional<Value> Aggregates::valueOf(const Expr& expr, std::span<const Value> operands) const {
  const auto rule = RuleBook::aggregateOf(expr);
  if (!rule) return std::nullopt;
  const RuleKind kind = rules_[*rule].kind;
  const Hash hash = kind == RuleKind::Lookup ? hashOf(operands) : counted;
  state_.noteRead(cellOf(*rule, hash));
  switch (kind) {
    case RuleKind::Lookup:
      return Value::collection(CollectionKind::Set,
                               mapped(bucket(*rule, hash), [&](ObjectId object) { return state_.objectAt(object); }));
    case RuleKind::Count:
      return Value::integer(std::ssize(bucket(*rule, counted)));
    case RuleKind::Sum:
      return expr.type.is(TypeKind::Real) ? Value::real(contents_[*rule].total)
                                          : Value::integer(contents_[*rule].total);
    default:
      return contents_[*rule].shared;
  }
}

Cell Aggregates::cellOf(RuleId rule, Hash hash) const {
  return {static_cast<std::uint32_t>(hash), {state_.firstFree().index + rule.index}};
}

Aggregates::Contents& Aggregates::contentsOf(RuleId rule) {
  while (contents_.size() < rules_.size()) contents_.add({});
  return contents_[rule];
}

std::span<const ObjectId> Aggregates::bucket(RuleId rule, Hash hash) const {
  if (rule >= contents_.nextId()) return {};
  const auto found = contents_[rule].buckets.find(hash);
  if (found == contents_[rule].buckets.end()) return {};
  return {found->second.data(), found->second.size()};
}

Aggregates::Hash Aggregates::bucketOf(RuleId rule, ObjectId object) const {
  return rule < contents_.nextId() ? contents_[rule].filings.at(state_.seatOf(object)).hash : nowhere;
}

void Aggregates::file(RuleId rule, ObjectId object, Hash hash) {
  Contents& contents = contentsOf(rule);
  const Seat seat = state_.seatOf(object);
  const Filing old = contents.filings[seat];
  if (old.hash == hash) return;
  trail_.push_back({rule, object, seat, old});
  move(contents, object, seat, hash, std::nullopt);
  if (rules_[rule].kind == RuleKind::Key) return;
  state_.noteChange(cellOf(rule, old.hash));
  state_.noteChange(cellOf(rule, hash));
}

void Aggregates::move(Contents& contents, ObjectId object, Seat seat, Hash hash,
                      std::optional<std::uint32_t> position) {
  if (const Filing old = contents.filings[seat]; old.hash != nowhere) {
    const auto found = contents.buckets.find(old.hash);
    auto& members = found->second;
    members[old.position] = members.back();
    contents.filings[state_.seatOf(members.back())].position = old.position;
    members.pop_back();
    if (members.empty()) contents.buckets.erase(found);
  }
  contents.filings[seat] = {hash};
  if (hash == nowhere) return;
  auto& members = contents.buckets[hash];
  const auto last = static_cast<std::uint32_t>(members.size());
  members.push_back(object);
  std::swap(members[position.value_or(last)], members[last]);
  contents.filings[state_.seatOf(members[last])].position = last;
  contents.filings[seat].position = position.value_or(last);
}

void Aggregates::setTerm(RuleId rule, ObjectId object, const Number& term) {
  Contents& contents = contentsOf(rule);
  const Seat seat = state_.seatOf(object);
  Number& held = contents.terms[seat];
  if (held == term) return;
  trail_.push_back({rule, object, seat, held});
  contents.total = contents.total - std::exchange(held, term) + term;
  state_.noteChange(cellOf(rule, counted));
}

void Aggregates::setShared(RuleId rule, Value value) {
  Value& held = contentsOf(rule).shared;
  if (identical(held, value)) return;
  trail_.push_back({rule, {}, {}, std::exchange(held, std::move(value))});
  state_.noteChange(cellOf(rule, counted));
}

void Aggregates::rollBack(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    Change& change = trail_.back();
    Contents& contents = contents_[change.rule];
    std::visit(Overloaded{
                   [&](const Filing& old) { move(contents, change.object, change.seat, old.hash, old.position); },
                   [&](const Number& old) {
                     contents.total = contents.total - std::exchange(contents.terms[change.seat], old) + old;
                   },
                   [&](Value& old) { contents.shared = std::move(old); },
               },
               change.old);
  }
}

}  // namespace specimen
