#include "runtime/core/value_changes.hpp"

#include <algorithm>

#include "runtime/core/value_store.hpp"

namespace hag {
namespace {

using detail::Shared;
using detail::ValueStore;

// A smaller value is quicker to copy.
template <class Content>
constexpr size_t least_to_defer = std::is_same_v<Content, std::string> ? 512 : 16;
// Of versions that are all in use, each with the one before as its base.
constexpr int longest_chain = 16;

template <class Content>
Shared<Content>* base_of(const Shared<Content>& part) {
  return static_cast<Shared<Content>*>(part.base.load(std::memory_order_acquire));
}

// Of an object that has a base, this counts a replaced field twice.
template <class Content>
size_t size_of_part(const Shared<Content>& part) {
  if (base_of(part) == nullptr) return part.content.size();
  const std::lock_guard lock(ValueStore::mutex());
  return part.kept + (part.replaces ? 0 : part.content.size());
}

template <class Content>
void move_to_end(Content& whole, Content& added) {
  if constexpr (std::is_same_v<Content, std::string>) {
    whole += added;
  } else {
    std::ranges::move(added, std::back_inserter(whole));
  }
}

// To a part that has no base and no other reader.
template <class Content>
void add_to_part(Shared<Content>& part, Content added) {
  if constexpr (std::is_same_v<Content, Value::Object>) {
    if (part.content.empty() && added.size() == 1) return part.content.swap(added);
    for (auto& field : added) {
      if (const size_t place = place_of_field(part, field.first); place < part.content.size()) {
        part.content[place].second = std::move(field.second);
      } else {
        part.content.push_back(std::move(field));
      }
    }
  } else {
    move_to_end(part.content, added);
  }
}

template <class Content>
void replace_in_part(Shared<Content>& part, Content change) {
  if constexpr (std::is_same_v<Content, Value::List>) {
    part.content[static_cast<size_t>(change[0].as_number())] = std::move(change[1]);
    drop_index(part);
  }
}

// Makes the change that the part has noted. This and tidy_part() need the mutex.
template <class Content>
void settle_part(Shared<Content>& part) {
  Shared<Content>* base = base_of(part);
  if (base == nullptr) return;
  settle_part(*base);
  const bool is_sole = has_one_owner(*base);
  Content added = std::exchange(part.content, is_sole ? std::move(base->content) : Content(base->content));
  if (is_sole) {
    part.index.store(base->index.exchange(nullptr), std::memory_order_relaxed);
    part.searches.store(base->searches, std::memory_order_relaxed);
  }
  if (part.kept < part.content.size()) {
    part.content.resize(part.kept);
    drop_index(part);
  }
  (part.replaces ? replace_in_part<Content> : add_to_part<Content>)(part, std::move(added));
  part.kept = 0;
  part.replaces = false;
  part.base.store(nullptr, std::memory_order_release);
  ValueStore::release<Content>(base);
}

// Takes over the bases that nothing else uses, and gives the length of the chain that is left.
template <class Content>
int tidy_part(Shared<Content>& part) {
  Shared<Content>* base = base_of(part);
  if (base == nullptr) return 0;
  const int below = tidy_part(*base);
  const bool is_sole = has_one_owner(*base);
  // Once the additions outweigh the base, a copy of it is paid for.
  if ((is_sole && below == 0) || below >= longest_chain || part.content.size() > part.kept) {
    settle_part(part);
    return 0;
  }
  if (!is_sole || part.replaces || base->replaces || part.kept < size_of_part(*base)) return below + 1;
  move_to_end(base->content, part.content);
  part.content.swap(base->content);
  part.kept = base->kept;
  part.base.store(base->base.exchange(nullptr), std::memory_order_release);
  ValueStore::release<Content>(base);
  return below;
}

template <class Content>
Value deferred(Value whole, size_t kept, Content added, bool replaces = false) {
  auto* part = new Shared<Content>(std::move(added));
  part->kept = kept;
  part->replaces = replaces;
  part->base.store(ValueStore::exchange_part(whole, part), std::memory_order_relaxed);
  const std::lock_guard lock(ValueStore::mutex());
  tidy_part(*part);
  return whole;
}

template <class Content>
Value extended(Value whole, Content added) {
  Shared<Content>* part = &ValueStore::part_of<Content>(whole);
  const size_t size = size_of_part(*part);
  if (base_of(*part) != nullptr) return deferred(std::move(whole), size, std::move(added));
  if (!has_one_owner(*part)) {
    if (size >= least_to_defer<Content>) return deferred(std::move(whole), size, std::move(added));
    Content copy;
    copy.reserve(size + added.size());
    copy.insert(copy.end(), part->content.begin(), part->content.end());
    part = new Shared<Content>(std::move(copy));
    ValueStore::release<Content>(ValueStore::exchange_part(whole, part));
  }
  add_to_part(*part, std::move(added));
  return whole;
}

}  // namespace

void Value::settle(Type type, detail::SharedPart* part) {
  const std::lock_guard lock(ValueStore::mutex());
  if (type == Type::text) settle_part(*static_cast<Shared<std::string>*>(part));
  if (type == Type::list) settle_part(*static_cast<Shared<List>*>(part));
  if (type == Type::object) settle_part(*static_cast<Shared<Object>*>(part));
}

Value with_text(Value text, std::string added) {
  return extended(std::move(text), std::move(added));
}

Value with_items(Value list, Value::List added) {
  return extended(std::move(list), std::move(added));
}

Value with_fields(Value object, Value::Object added) {
  return extended(std::move(object), std::move(added));
}

Value with_item_at(Value list, size_t place, Value item) {
  const auto& part = ValueStore::part_of<Value::List>(list);
  const size_t size = size_of_part(part);
  if (base_of(part) != nullptr || (!has_one_owner(part) && size >= least_to_defer<Value::List>))
    return deferred(std::move(list), size, Value::List{Value(place), std::move(item)}, true);
  list.edit_list()[place] = std::move(item);
  return list;
}

Value first_items(Value list, size_t count) {
  const size_t size = stored_size(list);
  if (count >= size) return list;
  // A small part must not keep the whole alive.
  if (count >= least_to_defer<Value::List> && count > size / 2)
    return deferred(std::move(list), count, Value::List());
  Value first =
      Value::List(list.as_list().begin(), list.as_list().begin() + static_cast<std::ptrdiff_t>(count));
  if (list.is_secret()) first.mark_secret();
  return first;
}

size_t stored_size(const Value& value) {
  return value.is(Value::Type::text) ? size_of_part(ValueStore::part_of<std::string>(value))
                                     : size_of_part(ValueStore::part_of<Value::List>(value));
}

}  // namespace hag
