#include "eval/memo.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace specimen {
namespace {

constexpr std::size_t capacity = std::size_t{128} << 20U;
constexpr std::size_t bytesPerEntry = 128;
constexpr std::size_t largeBytes = 1024;

/// Nullptr unless the value is a large string, collection or tuple.
const void* addressOf(const Value& value) {
  if (!isLarge(value)) return nullptr;
  if (value.asCollection() != nullptr) return value.asCollection();
  if (value.asTuple() != nullptr) return value.asTuple();
  return value.asString();
}

}  // namespace

bool isLarge(const Value& value) {
  return footprint(value) > largeBytes;
}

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

const Value* Memo::find(Site site, std::span<const Value> inputs) const {
  const auto known = sites_.find(site);
  if (known == sites_.end()) return nullptr;
  const auto found = known->second.results.find(inputs);
  return found == known->second.results.end() ? nullptr : &found->second;
}

void Memo::store(Site site, std::span<const Value> inputs, const Value& result) {
  makeRoom();
  for (const Value& input : inputs) charge(input);
  charge(result);
  sites_[site].results.emplace(std::vector(inputs.begin(), inputs.end()), result);
}

std::shared_ptr<JoinIndex> Memo::indexFor(Site key, const Value& source) {
  makeRoom();
  const auto [entry, isNew] = sites_[key].indexes.try_emplace({source});
  if (isNew) {
    charge(source);
  } else if (!entry->second) {
    bytes_ += source.asCollection()->elements.size() * sizeof(JoinIndex::value_type);
    entry->second = std::make_shared<JoinIndex>();
  }
  return entry->second;
}

void Memo::makeRoom() {
  if (bytes_ > capacity) *this = {};
}

void Memo::charge(const Value& value) {
  const void* address = addressOf(value);
  bytes_ += bytesPerEntry + (address == nullptr || charged_.insert(address).second ? footprint(value) : 0);
}

}  // namespace specimen
