// Names in nested blocks, for the checker.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace hag::interpreter {

// The names must outlive it. An item stays where it is until its block ends.
template <class Item>
class Scopes {
 public:
  struct Entry {
    std::string_view name;
    Item item;
    size_t hidden;  // The rank of the entry of that name which this one hides, or 0.
  };

  // Forgets, when it ends, the names that were declared while it lived.
  class Block {
   public:
    explicit Block(Scopes& scopes) : scopes_(scopes), size_(scopes.size()) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
      for (auto& entries = scopes_.entries_; entries.size() > size_; entries.pop_back()) {
        scopes_.latest_.find(entries.back().name)->second = entries.back().hidden;
      }
    }

   private:
    Scopes& scopes_;
    size_t size_;
  };

  void declare(std::string_view name, Item item) {
    const size_t hidden = std::exchange(latest_[name], size() + 1);
    entries_.push_back({name, std::move(item), hidden});
  }

  // Looks only at what was declared since size() was `floor`.
  Item* find(std::string_view name, size_t floor = 0) {
    const auto found = latest_.find(name);
    return found != latest_.end() && found->second > floor ? &entries_[found->second - 1].item : nullptr;
  }

  size_t size() const { return entries_.size(); }
  const std::deque<Entry>& entries() const { return entries_; }

 private:
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, size_t> latest_;  // Ranks count from 1.
};

// Gives a variable another value for as long as it lives.
template <class T>
class Override {
 public:
  Override(T& variable, std::type_identity_t<T> value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace hag::interpreter
