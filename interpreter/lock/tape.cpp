#include "interpreter/lock/tape.hpp"

#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

constexpr size_t max_copied_bytes = size_t{256} << 20;

Value as_json(Value value) {
  if (value.is(Value::Type::locator)) return to_wire(value.as_locator());
  if (!value.is(Value::Type::object)) return to_string(value);
  for (auto& [name, field] : value.edit_object()) field = as_json(std::move(field));
  return value;
}

}  // namespace

std::string reading_key(const Query& query) {
  return dump_value(Value::List{static_cast<int>(query.kind), query.target ? to_wire(*query.target) : Value(),
                                query.argument, as_json(query.bindings),
                                query.if_missing == Query::IfMissing::give_null});
}

std::string reading_key(const std::string& function, const Value::List& arguments) {
  return function + to_string(Value(arguments));
}

std::shared_ptr<const agent::PageCopy> Tape::copy(Page& page, const std::set<std::string>& secret_fields) {
  if (copied_bytes_ > max_copied_bytes) return nullptr;
  Result<agent::PageCopy> taken =
      agent::copy_page(page, secret_fields, {page.options().load_timeout, page.options().cancellation});
  if (!taken) return nullptr;
  copied_bytes_ += taken->content.size();
  for (const Value& name : std::exchange(taken->item_names, {}))
    item_names_.insert(lower_ascii(name.as_text()));
  for (const Value& text : std::exchange(taken->item_texts, {}))
    item_texts_.insert(lower_ascii(text.as_text()));
  return std::make_shared<const agent::PageCopy>(std::move(*taken));
}

void Tape::note_look(std::shared_ptr<const agent::PageCopy> look) {
  if (look != nullptr && (looks_.empty() || looks_.back()->digest != look->digest))
    looks_.push_back(std::move(look));
}

void Tape::add(Effect effect) {
  effect.readings = std::exchange(readings_, {});
  effect.looks = std::exchange(looks_, {});
  effects_.push_back(std::move(effect));
}

void Tape::count_writes(size_t total) {
  for (auto effect = effects_.rbegin(); effect != effects_.rend(); ++effect) {
    if (effect->is_replayed || effect->result) continue;
    effect->writes = total > effect->writes_before;
    total = effect->writes_before;
  }
}

}  // namespace hag::interpreter
