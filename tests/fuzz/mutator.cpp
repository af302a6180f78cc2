// Mutates JSON as a tree. Changing its bytes at random would seldom get an input past the parser.
#include <algorithm>
#include <hag/json.hpp>
#include <random>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(std::uint8_t* data, size_t size, size_t max_size);

namespace hag::fuzz {
namespace {

// From empty text, libFuzzer often makes a word of the dictionary.
std::string mutated(std::string text) {
  const size_t size = text.size();
  text.resize(size + 48);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

void list_parts(const Value& value, Value::List& parts) {
  parts.push_back(value);
  for (const Value& item : value.list_or_empty()) list_parts(item, parts);
  if (!value.is(Value::Type::object)) return;
  for (const auto& field : value.as_object()) list_parts(field.second, parts);
}

class TreeMutator {
 public:
  TreeMutator(const Value& whole, unsigned seed) : random_(seed) {
    list_parts(whole, parts_);
    countdown_ = below(parts_.size());
  }

  // Changes one part, chosen evenly.
  bool visit(Value& value) {
    if (countdown_-- == 0) {
      change(value);
      return true;
    }
    if (value.is(Value::Type::list))
      return std::ranges::any_of(value.edit_list(), [&](Value& item) { return visit(item); });
    return value.is(Value::Type::object) &&
           std::ranges::any_of(value.edit_object(), [&](auto& field) { return visit(field.second); });
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  Value any_value() {
    static const Value odd =
        parse_value(R"([null, true, false, 0, 1, -1, 2, 0.5, 1e10, 1e300, -1e300, "", "1", [], {}])").value();
    const size_t choice = below(3);
    if (choice == 0) return mutated("");
    const Value::List& pool = choice == 1 ? odd.as_list() : parts_;
    return pool[below(pool.size())];
  }

  template <class Items>
  void add_or_remove(Items& items, typename Items::value_type item) {
    const size_t at = below(items.size() + 1);
    const auto place = items.begin() + static_cast<std::ptrdiff_t>(at);
    at < items.size() && below(2) == 0 ? items.erase(place) : items.insert(place, std::move(item));
  }

  void change(Value& value) {
    const bool keeps_type = below(4) != 0;
    if (keeps_type && value.is(Value::Type::text)) {
      value = mutated(below(3) == 0 ? "" : value.as_text());
    } else if (keeps_type && !value.list_or_empty().empty()) {
      Value sibling = value.as_list()[below(value.as_list().size())];
      add_or_remove(value.edit_list(), std::move(sibling));
    } else if (keeps_type && value.is(Value::Type::object)) {
      add_or_remove(value.edit_object(), {mutated(""), any_value()});
    } else {
      value = any_value();
    }
  }

  std::minstd_rand random_;
  Value::List parts_;
  size_t countdown_;
};

}  // namespace
}  // namespace hag::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(std::uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  using namespace hag;
  if (!fuzz::chosen_target().takes_json || seed % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const size_t blank_line = input.find("\n\n");
  const size_t start = blank_line == std::string_view::npos ? 0 : blank_line + 2;
  Result<Value> tree = parse_value(input.substr(start));
  if (!tree) return LLVMFuzzerMutate(data, size, max_size);
  fuzz::TreeMutator(*tree, seed).visit(*tree);
  const std::string json = dump_value(*tree);
  if (start + json.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(json, data + start);
  return start + json.size();
}
