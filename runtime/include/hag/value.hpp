// The data that scripts, steps, pages and models exchange: JSON's types, durations, patterns and locators.
#pragma once

#include <atomic>
#include <chrono>
#include <compare>
#include <cstdint>
#include <hag/locator.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace hag {

using Duration = std::chrono::milliseconds;

namespace detail {

struct ValueIndex;
struct ValueStore;

// What the copies of a value share.
struct SharedPart {
  std::atomic<std::uint32_t> owners = 1;
  std::atomic<std::uint32_t> searches = 0;  // Of a list, until it has an index.
  std::atomic<ValueIndex*> index = nullptr;
  // While it is set, the content is only what is to be added to the first `kept` parts of this.
  std::atomic<SharedPart*> base = nullptr;
  size_t kept : 63 = 0;
  // Or else, of a list that long, it is a place and the item that is to be there.
  bool replaces : 1 = false;
};

template <class Content>
struct Shared : SharedPart {
  explicit Shared(Content given) : content(std::move(given)) {}
  Content content;
};

}  // namespace detail

// Copies share their texts, lists and objects until one of them is changed, and may be in different threads.
class Value {
 public:
  using List = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;  // In the order written.
  enum class Type { null, boolean, number, text, duration, pattern, locator, list, object };

  // NOLINTBEGIN(google-explicit-constructor)
  Value() = default;
  Value(std::nullptr_t) {}
  Value(bool boolean) : tag_(tag_of(Type::boolean)), data_{.whole = boolean ? 1 : 0} {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Value(Number number) : tag_(tag_of(Type::number)), data_{.number = static_cast<double>(number)} {
    if constexpr (std::is_integral_v<Number> && sizeof(Number) > 4) {
      if (is_long(as_number())) *this = from_digits(std::to_string(number));
    }
  }
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(Duration duration) : tag_(tag_of(Type::duration)), data_{.whole = duration.count()} {}
  Value(Pattern pattern);
  Value(Locator locator);
  Value(List list);
  Value(Object object);
  // NOLINTEND(google-explicit-constructor)

  Value(const Value& other) : tag_(other.tag_), data_(other.data_) {
    if ((tag_ & shared_bit) != 0) data_.part = share(std::exchange(tag_, tag_ & ~edited_bit), data_.part);
  }
  Value(Value&& other) noexcept : tag_(std::exchange(other.tag_, 0) & ~edited_bit), data_(other.data_) {}
  Value& operator=(const Value& other) {
    *this = Value(other);
    return *this;
  }
  Value& operator=(Value&& other) noexcept {
    Value taken(std::move(other));  // It may be a part of this one.
    std::swap(tag_, taken.tag_);
    std::swap(data_, taken.data_);
    return *this;
  }
  ~Value() {
    if ((tag_ & shared_bit) != 0) release(type(), data_.part);
  }

  // A whole number, from decimal digits and perhaps a `-`. From 2^53 on, as with an id in JSON, it keeps
  // every digit when it is compared or written, and only as_number() rounds it.
  static Value from_digits(std::string_view digits);
  bool is_long_integer() const { return (tag_ & (type_bits | shared_bit)) == shared_tag_of(Type::number); }

  Type type() const { return static_cast<Type>(tag_ & type_bits); }
  bool is(Type wanted) const { return type() == wanted; }
  bool is_null() const { return is(Type::null); }

  // Each of these throws std::bad_variant_access on a value of another type.
  bool as_boolean() const { return data_of(Type::boolean).whole != 0; }
  double as_number() const {
    return is_long_integer() ? content<LongInteger>(Type::number).nearest : data_of(Type::number).number;
  }
  const std::string& as_text() const { return content<std::string>(Type::text); }
  Duration as_duration() const { return Duration(data_of(Type::duration).whole); }
  const Pattern& as_pattern() const { return content<Pattern>(Type::pattern); }
  const Locator& as_locator() const { return content<Locator>(Type::locator); }
  const List& as_list() const { return content<List>(Type::list); }
  const Object& as_object() const { return content<Object>(Type::object); }
  std::string& edit_text();
  List& edit_list();
  Object& edit_object();

  // An object's field, or nullptr if there is none or this is not an object.
  const Value* find(std::string_view field) const;
  // An object's field, or null.
  const Value& operator[](std::string_view field) const;

  // For data from outside: the content if the value has that type, else the fallback or nothing.
  bool is_true() const { return is(Type::boolean) && as_boolean(); }
  double number_or(double fallback) const { return is(Type::number) ? as_number() : fallback; }
  const std::string& text_or_empty() const;
  const List& list_or_empty() const;

  // For the runtime's own use: a secret shows as *** wherever the value is described.
  bool is_secret() const { return (tag_ & secret_bit) != 0; }
  void mark_secret() { tag_ |= secret_bit; }
  // Likewise: whether it is a number that is neither a long integer nor a secret.
  bool is_plain_number() const { return tag_ == tag_of(Type::number); }

  // Compares content; secrecy does not count.
  bool operator==(const Value& other) const;

 private:
  struct LongInteger {
    double nearest;
    std::string digits;
  };

  union Data {
    std::int64_t whole;
    double number;
    detail::SharedPart* part;
  };

  using Tag = std::uint32_t;
  static constexpr Tag type_bits = 0x0f;
  static constexpr Tag shared_bit = 0x10;
  static constexpr Tag secret_bit = 0x20;
  static constexpr Tag edited_bit = 0x40;  // A caller may still hold what edit_text() or its like gave.
  static constexpr Tag tag_of(Type type) { return static_cast<Tag>(type); }
  static constexpr Tag shared_tag_of(Type type) { return tag_of(type) | shared_bit; }

  static constexpr bool is_long(double whole) { return whole >= 0x1p53 || whole <= -0x1p53; }
  friend std::string digits_of(const Value& number);
  friend struct detail::ValueStore;

  static detail::SharedPart* share(Tag tag, detail::SharedPart* part);
  static void release(Type type, detail::SharedPart* part) noexcept;
  static void settle(Type type, detail::SharedPart* part);
  [[noreturn]] static void throw_wrong_type();

  const Data& data_of(Type wanted) const {
    if (!is(wanted)) throw_wrong_type();
    return data_;
  }

  template <class Content>
  const Content& content(Type wanted) const {
    detail::SharedPart* part = data_of(wanted).part;
    if (part->base.load(std::memory_order_acquire) != nullptr) settle(wanted, part);
    return static_cast<const detail::Shared<Content>*>(part)->content;
  }

  Tag tag_ = 0;
  Data data_{};
};

// The value as a script would write it.
std::string to_string(const Value& value);

// Every digit of a whole number, with no exponent.
std::string digits_of(const Value& number);

// Orders two numbers, long integers exactly.
std::partial_ordering compare_numbers(const Value& one, const Value& other);

}  // namespace hag
