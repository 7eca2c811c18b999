#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace specimen {

/// A vector of plain elements that takes 16 bytes, and no memory on the heap while the elements take at most 8.
/// Boost's small_vector takes twice that, which counts where each object and link has one.
template <class T>
class CompactVector {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof(T*));

 public:
  using value_type = T;

  CompactVector() : local_() {}
  explicit CompactVector(std::size_t size) : CompactVector() { resize(size); }
  template <std::forward_iterator Iterator>
  CompactVector(Iterator first, const Iterator& last) : CompactVector() {
    reserve(static_cast<std::size_t>(std::distance(first, last)));
    for (; first != last; ++first) push_back(*first);
  }
  CompactVector(std::initializer_list<T> elements) : CompactVector(elements.begin(), elements.end()) {}
  CompactVector(const std::vector<T>& elements) : CompactVector(elements.begin(), elements.end()) {}
  CompactVector(const CompactVector& other) : CompactVector(other.begin(), other.end()) {}
  CompactVector(CompactVector&& other) noexcept : CompactVector() { take(other); }
  CompactVector& operator=(CompactVector other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~CompactVector() { release(); }

  operator std::vector<T>() const { return {begin(), end()}; }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return isLocal() ? local_ : heap_; }
  const T* begin() const { return isLocal() ? local_ : heap_; }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) { return begin()[index]; }
  const T& operator[](std::size_t index) const { return begin()[index]; }
  const T& front() const { return *begin(); }
  const T& back() const { return *(end() - 1); }

  void reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    T* const larger = new T[capacity];
    std::copy(begin(), end(), larger);
    release();
    heap_ = larger;
    capacity_ = static_cast<std::uint32_t>(capacity);
  }

  void resize(std::size_t size) {
    reserve(size);
    while (size_ < size) push_back(T());
    size_ = static_cast<std::uint32_t>(size);
  }

  // NOLINTBEGIN(readability-identifier-naming): the names of std::vector
  void push_back(T element) {
    if (size_ == capacity_) reserve(2 * size() + 1);
    begin()[size_++] = element;
  }
  void pop_back() { --size_; }
  // NOLINTEND(readability-identifier-naming)

  void insert(const T* place, T element) {
    const std::ptrdiff_t index = place - begin();
    push_back(element);
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(T* place) { erase(place, place + 1); }
  void erase(T* first, T* last) { size_ = static_cast<std::uint32_t>(std::copy(last, end(), first) - begin()); }

  friend bool operator==(const CompactVector& left, const CompactVector& right) {
    return std::ranges::equal(left, right);
  }
  friend auto operator<=>(const CompactVector& left, const CompactVector& right) {
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end());
  }

 private:
  static constexpr std::uint32_t localCapacity = 8 / sizeof(T);

  bool isLocal() const { return capacity_ == localCapacity; }

  void release() {
    if (!isLocal()) delete[] heap_;
  }

  void take(CompactVector& other) {
    if (other.isLocal()) {
      for (std::size_t index = 0; index < localCapacity; ++index) local_[index] = other.local_[index];
    } else {
      heap_ = other.heap_;
    }
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, localCapacity);
  }

  union {
    T local_[localCapacity];
    T* heap_;
  };
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = localCapacity;
};

}  // namespace specimen
