// The variables of a run, which are found by the numbers of their names.
#pragma once

#include <hag/value.hpp>
#include <map>
#include <unordered_map>
#include <vector>

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

using NameNumber = std::uint32_t;

inline NameNumber number_of(const grammar::Name& name) {
  return name.symbol.of(name.text);
}

inline NameNumber number_of(const grammar::Variable& variable) {
  return variable.symbol.of(variable.name);
}

struct Slot {
  Value value;
  size_t assignments = 0;
};

// Those of the blocks and calls that are running, innermost last. A slot may move when another is added.
class Locals {
 public:
  // Forgets, when it ends, what was added while it lived.
  class Block {
   public:
    explicit Block(Locals& locals) : locals_(locals), size_(locals.size_) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
      while (locals_.size_ > size_) locals_.pop();
    }

   private:
    Locals& locals_;
    size_t size_;
  };

  // An argument has no name until those after it have been worked out.
  void push(Value value) {
    if (size_ == room_) make_room();
    Entry& entry = entries_[size_++];
    entry.slot.value = std::move(value);
    entry.slot.assignments = 0;
  }

  void give_name(size_t place, NameNumber name) {
    if (name >= latest_.size()) make_room_for(name);
    entries_[place].name = name;
    entries_[place].hidden = std::exchange(latest_[name], static_cast<std::uint32_t>(place + 1));
  }

  void declare(NameNumber name, Value value) {
    push(std::move(value));
    give_name(size_ - 1, name);
  }
  void declare(const grammar::Name& name, Value value) { declare(number_of(name), std::move(value)); }
  void declare_it(Value value) { declare(it_, std::move(value)); }

  // Looks only at what was added since size() was `floor`.
  Slot* find(NameNumber name, size_t floor) {
    return name < latest_.size() && latest_[name] > floor ? &entries_[latest_[name] - 1].slot : nullptr;
  }

  size_t size() const { return size_; }
  const Value& value_at(size_t place) const { return entries_[place].slot.value; }
  // All that find() can see.
  std::map<std::string_view, Value> visible(size_t floor) const;

 private:
  struct Entry {
    Slot slot;
    NameNumber name = 0;
    std::uint32_t hidden = 0;  // The rank of the entry of that name which this one hides, or 0.
  };

  void pop() {
    Entry& entry = entries_[--size_];
    latest_[std::exchange(entry.name, 0)] = std::exchange(entry.hidden, 0);
    const Value dropped(std::move(entry.slot.value));
  }

  void make_room();
  void make_room_for(NameNumber name);

  std::vector<Entry> entries_;  // Those from `size_` on are blank.
  size_t size_ = 0;
  size_t room_ = 0;
  std::vector<std::uint32_t> latest_ = {0};  // By name. Ranks count from 1.
  NameNumber it_ = grammar::number_of_name("it");
};

// The top-level variables of each file. None is ever removed.
class Globals {
 public:
  using OfFile = std::unordered_map<std::string_view, Slot>;

  Globals() = default;
  Globals(const Globals& other) : files_(other.files_) {}
  Globals(Globals&& other) = default;
  Globals& operator=(const Globals& other) { return *this = Globals(other); }
  Globals& operator=(Globals&& other) = default;

  OfFile& operator[](const Module* file) { return files_[file]; }
  // Null if the file has none.
  const OfFile* of(const Module* file) const;

  Slot* find(const Module* file, NameNumber name) {
    return name < found_.size() && found_[name].file == file ? found_[name].slot : search(file, name);
  }

 private:
  struct Found {
    const Module* file = nullptr;
    Slot* slot = nullptr;
  };

  Slot* search(const Module* file, NameNumber name);

  std::map<const Module*, OfFile> files_;
  std::vector<Found> found_;  // By name, the last that was asked for.
};

}  // namespace hag::interpreter
