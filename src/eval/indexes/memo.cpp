#include "eval/indexes/memo.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace specimen {
namespace {

constexpr std::size_t capacity = std::size_t{128} << 20U;
constexpr std::size_t bytesPerEntry = 128;
/// Beside so many steps, the time to store a result is small.
constexpr std::size_t costlySteps = 256;
/// A site may store so many cheaper results on trust, and so many more for each that has been of use.
constexpr std::size_t trustedResults = 64;
constexpr std::size_t resultsPerHit = 4;

/// Nullptr unless the value is a large string, collection or tuple.
const void* addressOf(const Value& value) {
  if (!isLarge(value)) return nullptr;
  if (value.asCollection() != nullptr) return value.asCollection();
  if (value.asTuple() != nullptr) return value.asTuple();
  return value.asString();
}

}  // namespace

std::size_t Memo::Inputs::operator()(std::span<const Value> inputs) const {
  std::size_t hash = 0;
  for (const Value& input : inputs) {
    const void* address = addressOf(input);
    hash = mixHash(hash, address != nullptr ? std::hash<const void*>()(address) : ValueHash()(input));
  }
  return hash;
}

bool Memo::Inputs::operator()(std::span<const Value> left, std::span<const Value> right) const {
  return std::ranges::equal(left, right, [](const Value& mine, const Value& theirs) {
    const void* address = addressOf(mine);
    return address != nullptr ? address == addressOf(theirs) : identical(mine, theirs);
  });
}

const Value* Memo::find(Site site, std::span<const Value> inputs) {
  const auto known = sites_.find(site);
  if (known == sites_.end()) return nullptr;
  const auto found = known->second.results.find(inputs);
  if (found == known->second.results.end()) return nullptr;
  ++known->second.hits;
  return &found->second;
}

bool Memo::wantsCostly(Site site, std::size_t steps, bool isLargeResult) {
  const bool isCostly = isLargeResult || steps >= costlySteps;
  if (isShortLived_) return isCostly && isAskedAgain(site);
  const auto known = isCostly ? sites_.end() : sites_.find(site);
  return known == sites_.end() || known->second.results.size() < trustedResults + resultsPerHit * known->second.hits;
}

bool Memo::isAskedAgain(Site site) {
  isUsed_ = true;
  const bool wasAsked = asked_[bitOf(site)];
  asked_.set(bitOf(site));
  return wasAsked;
}

void Memo::store(Site site, std::span<const Value> inputs, const Value& result) {
  makeRoom();
  for (const Value& input : inputs) charge(input);
  charge(result);
  stored_.set(bitOf(site));
  sites_[site].results.emplace(std::vector(inputs.begin(), inputs.end()), result);
}

std::shared_ptr<std::optional<JoinIndex>> Memo::indexFor(Site key, const Value& source) {
  makeRoom();
  const auto [entry, isNew] = sites_[key].indexes.try_emplace({source});
  if (isNew) {
    charge(source);
  } else if (!entry->second) {
    bytes_ += source.asCollection()->elements.size() * sizeof(JoinIndex::value_type);
    entry->second = std::make_shared<std::optional<JoinIndex>>();
  }
  return entry->second;
}

void Memo::clear() {
  if (bytes_ > 0) {
    sites_ = decltype(sites_)();
    charged_ = decltype(charged_)();
  }
  bytes_ = 0;
  stored_.reset();
  asked_.reset();
  isUsed_ = false;
}

void Memo::makeRoom() {
  if (bytes_ > capacity) clear();
  isUsed_ = true;
}

void Memo::charge(const Value& value) {
  const void* address = addressOf(value);
  bytes_ += bytesPerEntry + (address == nullptr || charged_.insert(address).second ? footprint(value) : 0);
}

}  // namespace specimen
