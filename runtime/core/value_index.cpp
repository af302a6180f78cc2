#include "runtime/core/value_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/core/text.hpp"
#include "runtime/core/value_changes.hpp"
#include "runtime/core/value_store.hpp"

namespace hag {
namespace {

using detail::ValueIndex;
using detail::ValueStore;

constexpr size_t least_to_index = 24;  // Fields or items.
constexpr size_t text_block_bytes = 128;
// Hashing every item costs as much as several searches.
constexpr std::uint32_t searches_before_index = 8;
// A value that holds one part many times over could otherwise take for ever.
constexpr int levels_hashed = 12;

size_t hash_of_text(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

size_t mixed_hash(size_t one, size_t other) {
  return std::rotl((one * 31 + other) * 0x9e3779b97f4a7c15U, 32);
}

size_t hash_to_depth(const Value& value, int levels) {
  size_t hash = value.is_true() ? 1 : 0;
  if (value.is(Value::Type::text)) return hash_of_text(value.as_text());
  if (value.is(Value::Type::number)) {
    const double number = value.as_number();
    return std::abs(number) < 0x1p53 ? std::hash<double>()(number) : hash_of_text(digits_of(value));
  }
  if (value.is(Value::Type::duration)) return mixed_hash(0, static_cast<size_t>(value.as_duration().count()));
  if (value.is(Value::Type::pattern)) return hash_of_text(value.as_pattern().source);
  if (value.is(Value::Type::locator)) {
    const Locator::Node& node = value.as_locator().node();
    return mixed_hash(hash_of_text(to_string(value.as_locator())), hash_of_text(node.name));
  }
  if (levels == 0) return hash;
  for (const Value& item : value.list_or_empty()) hash = mixed_hash(hash, hash_to_depth(item, levels - 1));
  if (!value.is(Value::Type::object)) return hash;
  for (const auto& [name, field] : value.as_object())
    hash += mixed_hash(hash_of_text(name), hash_to_depth(field, levels - 1));
  return hash;
}

std::string_view index_key(const Value::Object::value_type& field) {
  return field.first;
}

const Value& index_key(const Value& item) {
  return item;
}

std::uint32_t index_hash(std::string_view name) {
  return static_cast<std::uint32_t>(hash_of_text(name));
}

std::uint32_t index_hash(const Value& item) {
  return static_cast<std::uint32_t>(hash_of(item));
}

// The place of the first entry from that of `hash` on which is free or wanted.
size_t probe_index(const ValueIndex& index, std::uint32_t hash, const auto& is_wanted) {
  const size_t mask = index.entries.size() - 1;
  size_t at = hash & mask;
  while (index.entries[at].rank != 0 &&
         !(index.entries[at].hash == hash && is_wanted(index.entries[at].rank - 1)))
    at = (at + 1) & mask;
  return at;
}

void grow_index(ValueIndex& index, size_t keys) {
  if (index.entries.size() >= keys * 2) return;
  for (const ValueIndex::Entry entry :
       std::exchange(index.entries, std::vector<ValueIndex::Entry>(std::bit_ceil(keys * 2)))) {
    if (entry.rank != 0)
      index.entries[probe_index(index, entry.hash, [](size_t /*place*/) { return false; })] = entry;
  }
}

template <class Part>
void extend_index(ValueIndex& index, const std::vector<Part>& parts) {
  grow_index(index, parts.size());
  for (size_t at = index.covered; at < parts.size(); ++at) {
    const std::uint32_t hash = index_hash(index_key(parts[at]));
    const auto is_same = [&](size_t place) { return index_key(parts[place]) == index_key(parts[at]); };
    ValueIndex::Entry& entry = index.entries[probe_index(index, hash, is_same)];
    if (entry.rank == 0) entry = {hash, static_cast<std::uint32_t>(at + 1)};
  }
}

void extend_index(ValueIndex& index, const std::string& text) {
  const size_t whole_blocks = index.covered / text_block_bytes;
  index.characters.resize(whole_blocks + 1);
  for (size_t at = whole_blocks * text_block_bytes; at < text.size(); at += text_block_bytes)
    index.characters.push_back(index.characters.back() +
                               count_code_points(std::string_view(text).substr(at, text_block_bytes)));
}

// Content that is shared does not change, so an index that covers it is read with no lock.
template <class Content>
ValueIndex& index_of_part(detail::Shared<Content>& part) {
  const size_t size = part.content.size();
  ValueIndex* index = part.index.load(std::memory_order_acquire);
  if (index != nullptr && index->covered.load(std::memory_order_acquire) == size) return *index;
  const std::lock_guard lock(ValueStore::mutex());
  if (index = part.index; index == nullptr || index->covered > size) {
    drop_index(part);
    part.index = index = new ValueIndex();
  }
  if (index->covered < size) extend_index(*index, part.content);
  index->covered.store(size, std::memory_order_release);
  return *index;
}

template <class Content, class Key>
size_t place_by_search(const Content& parts, const Key& key) {
  const auto found = std::ranges::find_if(parts, [&](const auto& part) { return index_key(part) == key; });
  return static_cast<size_t>(found - parts.begin());
}

template <class Content, class Key>
size_t place_by_index(detail::Shared<Content>& part, const Key& key) {
  const ValueIndex& index = index_of_part(part);
  const auto is_key = [&](size_t place) { return index_key(part.content[place]) == key; };
  const size_t rank = index.entries[probe_index(index, index_hash(key), is_key)].rank;
  return rank != 0 ? rank - 1 : part.content.size();
}

// Null if the text is quicker to go through.
const ValueIndex* index_of_text(const Value& text) {
  if (text.as_text().size() <= text_block_bytes || ValueStore::is_being_edited(text)) return nullptr;
  return &index_of_part(ValueStore::part_of<std::string>(text));
}

// The text from that character on.
std::string_view from_character(const Value& text, size_t first) {
  std::string_view rest = text.as_text();
  const ValueIndex* index = index_of_text(text);
  if (index == nullptr || first == 0) return after_code_points(rest, first);
  if (first >= index->characters.back()) return rest.substr(rest.size());
  if (index->characters.back() == rest.size()) return rest.substr(first);
  const auto block = std::ranges::upper_bound(index->characters, first) - 1;
  rest.remove_prefix(static_cast<size_t>(block - index->characters.begin()) * text_block_bytes);
  // A block may begin inside a character.
  if (count_code_points(rest.substr(0, 1)) == 0) rest.remove_prefix(end_of_code_point(rest, 0));
  return after_code_points(rest, first - *block);
}

}  // namespace

size_t detail::place_of_field(Shared<Value::Object>& object, std::string_view name) {
  return object.content.size() < least_to_index ? place_by_search(object.content, name)
                                                : place_by_index(object, name);
}

const Value* Value::find(std::string_view field) const {
  if (!is(Type::object)) return nullptr;
  const Object& fields = as_object();
  const size_t place = ValueStore::is_being_edited(*this)
                           ? place_by_search(fields, field)
                           : place_of_field(ValueStore::part_of<Object>(*this), field);
  return place < fields.size() ? &fields[place].second : nullptr;
}

size_t hash_of(const Value& value) {
  return hash_to_depth(value, levels_hashed);
}

bool has_equal_item(const Value& list, const Value& item) {
  const Value::List& items = list.as_list();
  auto& part = ValueStore::part_of<Value::List>(list);
  const bool is_worth_index = items.size() >= least_to_index && !ValueStore::is_being_edited(list) &&
                              (part.index != nullptr || ++part.searches > searches_before_index);
  return (is_worth_index ? place_by_index(part, item) : place_by_search(items, item)) < items.size();
}

Value names_of_fields(const Value& object) {
  const Value::Object& fields = object.as_object();
  const auto names_from = [&](size_t first) {
    Value::List names;
    for (size_t at = first; at < fields.size(); ++at) names.emplace_back(fields[at].first);
    return names;
  };
  if (fields.size() < least_to_index || ValueStore::is_being_edited(object)) return names_from(0);
  const std::lock_guard lock(ValueStore::mutex());
  Value& names = index_of_part(ValueStore::part_of<Value::Object>(object)).names;
  if (names.is_null()) names = Value::List();
  if (const size_t known = stored_size(names); known < fields.size())
    names = with_items(std::move(names), names_from(known));
  return names;
}

size_t count_characters(const Value& text) {
  const ValueIndex* index = index_of_text(text);
  return index != nullptr ? index->characters.back() : count_code_points(text.as_text());
}

std::string_view characters_of(const Value& text, size_t first, size_t count) {
  const std::string_view rest = from_character(text, first);
  const std::string_view after =
      count > text_block_bytes ? from_character(text, first + count) : after_code_points(rest, count);
  return rest.substr(0, rest.size() - after.size());
}

}  // namespace hag
