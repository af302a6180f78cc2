// The inside of a Value, for value_store.cpp, value_changes.cpp and value_index.cpp alone.
#pragma once

#include <hag/value.hpp>
#include <mutex>

namespace hag::detail {

// Finds a field, an item or a character of a large value. It is made when first wanted, and grows with the
// value.
struct ValueIndex {
  struct Entry {
    std::uint32_t hash = 0;
    std::uint32_t rank = 0;  // From 1, or 0 if the entry is free.
  };

  std::atomic<size_t> covered = 0;  // How many fields, items or bytes.
  std::vector<Entry> entries;       // A hash table of fields or items.
  std::vector<size_t> characters;   // Of a text: how many there are before each block, and then in all.
  Value names;                      // Of an object, as far as they were last asked for.
};

struct ValueStore {
  template <class Content>
  static constexpr Value::Type type_of = std::is_same_v<Content, std::string>   ? Value::Type::text
                                         : std::is_same_v<Content, Value::List> ? Value::Type::list
                                                                                : Value::Type::object;

  // It may still have a base.
  template <class Content>
  static Shared<Content>& part_of(const Value& value) {
    return *static_cast<Shared<Content>*>(value.data_of(type_of<Content>).part);
  }

  // Gives the value `part`, and the caller its share of the one that it had.
  static SharedPart* exchange_part(Value& value, SharedPart* part) {
    return std::exchange(value.data_.part, part);
  }

  template <class Content>
  static void release(SharedPart* part) {
    Value::release(type_of<Content>, part);
  }

  // An index could not follow what is done through the caller's reference.
  static bool is_being_edited(const Value& value) { return (value.tag_ & Value::edited_bit) != 0; }

  template <class Content>
  static Content& edit(Value& value);

  // Held to change a part that others may be reading: its base or its index.
  static std::recursive_mutex& mutex();
};

inline bool has_one_owner(const SharedPart& part) {
  return part.owners.load(std::memory_order_acquire) == 1;
}

void drop_index(SharedPart& part);

// The place of the first field of that name, or else the number of fields. The part must have no base.
size_t place_of_field(Shared<Value::Object>& object, std::string_view name);

}  // namespace hag::detail
