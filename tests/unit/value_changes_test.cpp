// Versions of texts, lists and objects that share memory, against plain copies.
#include "runtime/core/value_changes.hpp"

#include <rapidcheck.h>

#include <random>
#include <thread>

#include "runtime/core/text.hpp"
#include "runtime/core/value_index.hpp"
#include "tests/unit/catch.hpp"

namespace hag {
namespace {

struct Dice {
  std::mt19937 engine;
  size_t below(size_t limit) { return engine() % limit; }
  size_t few_or_many() { return below(below(8) == 0 ? 60 : 3); }
};

struct TextModel {
  std::vector<std::string> characters;

  static Value empty() { return ""; }

  Value change(Value text, Dice& dice) {
    const std::vector<std::string> alphabet = {"a", "b", "é", "€", "🎉"};
    std::string added;
    const size_t kinds = dice.below(2) == 0 ? 2 : alphabet.size();
    for (size_t count = dice.few_or_many() * 5; count > 0; --count)
      added += characters.emplace_back(alphabet[dice.below(kinds)]);
    if (dice.below(20) > 0) return with_text(std::move(text), added);
    text.edit_text() += added;
    return text;
  }

  bool matches(const Value& text, Dice& dice) const {
    const size_t first = dice.below(characters.size() + 2);
    const size_t count = dice.below(dice.below(2) == 0 ? 3 : 400);
    std::string whole;
    std::string part;
    for (size_t at = 0; at < characters.size(); ++at) {
      whole += characters[at];
      if (at >= first && at < first + count) part += characters[at];
    }
    return stored_size(text) == whole.size() && characters_of(text, first, count) == part &&
           count_characters(text) == characters.size() && text.as_text() == whole;
  }
};

struct ListModel {
  std::vector<size_t> items;

  static Value empty() { return Value::List(); }
  static Value item_for(size_t number) {
    return number % 3 == 0   ? Value(number)
           : number % 3 == 1 ? Value(std::to_string(number))
                             : Value(Value::Object{{"id", number}});
  }

  Value change(Value list, Dice& dice) {
    if (!items.empty() && dice.below(20) == 0) {
      list.edit_list().front() = item_for(items.front() = dice.below(300));
      return list;
    }
    if (!items.empty() && dice.below(3) == 0) {
      const size_t place = dice.below(items.size());
      return with_item_at(std::move(list), place, item_for(items[place] = dice.below(300)));
    }
    if (dice.below(6) == 0) {
      items.resize(items.size() - std::min(items.size(), dice.few_or_many()));
      return first_items(std::move(list), items.size());
    }
    Value::List added;
    for (size_t count = dice.few_or_many(); count > 0; --count)
      added.push_back(item_for(items.emplace_back(dice.below(300))));
    return with_items(std::move(list), std::move(added));
  }

  bool matches(const Value& list, Dice& dice) const {
    if (stored_size(list) != items.size()) return false;
    for (int search = 0; search < 6; ++search) {
      const size_t wanted = dice.below(300);
      if (has_equal_item(list, item_for(wanted)) != (std::ranges::count(items, wanted) > 0)) return false;
    }
    return std::ranges::equal(list.as_list(), items, {}, {}, item_for);
  }
};

struct ObjectModel {
  std::vector<std::pair<std::string, Value>> fields;

  static Value empty() { return Value::Object(); }
  auto place_of(const std::string& name) const {
    return std::ranges::find(fields, name, &Value::Object::value_type::first) - fields.begin();
  }

  Value change(Value object, Dice& dice) {
    if (!fields.empty() && dice.below(20) == 0) {
      fields.erase(fields.begin());
      object.edit_object().erase(object.edit_object().begin());
      return object;
    }
    Value::Object added;
    for (size_t count = dice.few_or_many(); count > 0; --count) {
      const auto& field = added.emplace_back(std::to_string(dice.below(300)), dice.below(1000));
      const auto place = place_of(field.first);
      (place < std::ssize(fields) ? fields.begin()[place] : fields.emplace_back()) = field;
    }
    return with_fields(std::move(object), std::move(added));
  }

  bool matches(const Value& object, Dice& dice) const {
    const std::string name = std::to_string(dice.below(300));
    const auto place = place_of(name);
    return object[name] == (place < std::ssize(fields) ? fields.begin()[place].second : Value()) &&
           std::ranges::equal(names_of_fields(object).as_list(), fields, {}, {},
                              [](const auto& field) { return Value(field.first); }) &&
           object.as_object() == fields;
  }
};

// Changes, copies, drops and reads versions at random. Some runs read seldom, so that changes pile up.
template <class Model>
bool keeps_to_model(std::vector<std::pair<Value, Model>> versions, unsigned seed) {
  Dice dice{std::mt19937(seed)};
  const size_t rarity_of_reads = 2 + dice.below(2) * 40;
  const size_t most_versions = 2 + dice.below(3) * 12;
  for (int round = 0; round < 150; ++round) {
    auto& chosen = dice.below(4) == 0 ? versions[dice.below(versions.size())] : versions.back();
    auto next = dice.below(4) == 0 ? std::exchange(chosen, {Model::empty(), {}}) : chosen;
    next.first = next.second.change(std::move(next.first), dice);
    versions.push_back(std::move(next));
    if (versions.size() > most_versions)
      versions.erase(versions.begin() + static_cast<int>(dice.below(versions.size() - 1)));
    const auto& [value, model] = versions[dice.below(versions.size())];
    if (dice.below(rarity_of_reads) == 0 && !model.matches(value, dice)) return false;
  }
  return std::ranges::all_of(versions, [&](const auto& one) { return one.second.matches(one.first, dice); });
}

// Two threads start from the same versions, none of which has been read.
template <class Model>
void check_against_model() {
  const unsigned seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<unsigned>());
  Dice dice{std::mt19937(seed)};
  std::vector<std::pair<Value, Model>> versions = {{Model::empty(), {}}};
  for (int round = 0; round < 30; ++round) {
    auto next = versions.back();
    next.first = next.second.change(next.first, dice);
    if (round < 27) versions.clear();
    versions.push_back(std::move(next));
  }
  bool other_keeps = false;
  std::thread other(
      [&, copies = versions]() mutable { other_keeps = keeps_to_model(std::move(copies), seed + 1); });
  const bool keeps = keeps_to_model(std::move(versions), seed + 2);
  other.join();
  RC_ASSERT(keeps && other_keeps);
}

TEST_CASE("each version of a text, a list or an object is what a plain copy would be") {
  CHECK(rc::check(&check_against_model<TextModel>));
  CHECK(rc::check(&check_against_model<ListModel>));
  CHECK(rc::check(&check_against_model<ObjectModel>));
}

TEST_CASE("a list that outlives its older version takes over that one's memory") {
  Value::List room(100);
  room.reserve(200);
  Value order = Value::Object{{"items", std::move(room)}};
  const Value* memory = order["items"].as_list().data();
  for (int item = 0; item < 100; ++item)
    order = with_fields(order, {{"items", with_items(with_items(order["items"], {}), {item})}});
  CHECK(order["items"].as_list().data() == memory);
  CHECK(order["items"].as_list().back() == 99);
}

TEST_CASE("what is done through a reference is seen by its value, and by no copy of a text") {
  Value text = "a";
  std::string& characters = text.edit_text();
  const Value copy = text;
  characters += "b";
  CHECK(to_string(Value::List{text, copy}) == R"(["ab", "a"])");

  Value object = Value::Object();
  Value::Object& fields = object.edit_object();
  for (int name = 0; name < 100; ++name) fields.emplace_back(std::to_string(name), name);
  CHECK(object["7"] == 7);
  fields[7].first = "seven";
  CHECK(object["seven"] == 7);
  CHECK_THROWS_AS(object.as_text(), std::bad_variant_access);
}

}  // namespace
}  // namespace hag
