// Makes, shares and frees the parts of values.
#include "runtime/core/value_store.hpp"

namespace hag {
namespace {

template <class Content>
void destroy_part(detail::SharedPart* part) {
  delete static_cast<detail::Shared<Content>*>(part);
}

}  // namespace

std::recursive_mutex& detail::ValueStore::mutex() {
  static std::recursive_mutex& mutex = *new std::recursive_mutex();
  return mutex;
}

void detail::drop_index(SharedPart& part) {
  delete part.index.load(std::memory_order_relaxed);
  part.index.store(nullptr, std::memory_order_relaxed);
  part.searches.store(0, std::memory_order_relaxed);
}

template <class Content>
Content& detail::ValueStore::edit(Value& value) {
  const auto& content = value.content<Content>(type_of<Content>);
  if (!has_one_owner(part_of<Content>(value)))
    release<Content>(exchange_part(value, new Shared<Content>(content)));
  drop_index(part_of<Content>(value));
  value.tag_ |= Value::edited_bit;
  return part_of<Content>(value).content;
}

Value::Value(std::string text)
    : tag_(shared_tag_of(Type::text)), data_{.part = new detail::Shared<std::string>(std::move(text))} {}
Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}
Value::Value(Pattern pattern)
    : tag_(shared_tag_of(Type::pattern)), data_{.part = new detail::Shared<Pattern>(std::move(pattern))} {}
Value::Value(Locator locator)
    : tag_(shared_tag_of(Type::locator)), data_{.part = new detail::Shared<Locator>(std::move(locator))} {}
Value::Value(List list)
    : tag_(shared_tag_of(Type::list)), data_{.part = new detail::Shared<List>(std::move(list))} {}
Value::Value(Object object)
    : tag_(shared_tag_of(Type::object)), data_{.part = new detail::Shared<Object>(std::move(object))} {}

detail::SharedPart* Value::share(Tag tag, detail::SharedPart* part) {
  // What is done through the reference that edit_text() gave must not reach a copy.
  if ((tag & (type_bits | edited_bit)) == (tag_of(Type::text) | edited_bit))
    return new detail::Shared<std::string>(static_cast<detail::Shared<std::string>*>(part)->content);
  part->owners.fetch_add(1, std::memory_order_relaxed);
  return part;
}

void Value::release(Type type, detail::SharedPart* part) noexcept {
  if (!has_one_owner(*part) && part->owners.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  if (detail::SharedPart* base = part->base.load(std::memory_order_relaxed)) release(type, base);
  drop_index(*part);
  switch (type) {
    case Type::text:
      return destroy_part<std::string>(part);
    case Type::pattern:
      return destroy_part<Pattern>(part);
    case Type::locator:
      return destroy_part<Locator>(part);
    case Type::list:
      return destroy_part<List>(part);
    case Type::object:
      return destroy_part<Object>(part);
    default:
      return destroy_part<LongInteger>(part);
  }
}

void Value::throw_wrong_type() {
  throw std::bad_variant_access();
}

std::string& Value::edit_text() {
  return detail::ValueStore::edit<std::string>(*this);
}

Value::List& Value::edit_list() {
  return detail::ValueStore::edit<List>(*this);
}

Value::Object& Value::edit_object() {
  return detail::ValueStore::edit<Object>(*this);
}

}  // namespace hag
