#include "runtime/browser/context/step_run.hpp"

#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::browser {
namespace {

const Value absent;

}  // namespace

StepRun::StepRun(Context& owner, const Step& performed, HealRequests& known, bool loads_page)
    : context(owner),
      step(performed),
      heals(known),
      deadline(owner.deadline(step.options.within.value_or(loads_page ? owner.options().load_timeout
                                                                      : owner.options().timeout))) {}

const Value& StepRun::operand(size_t index) const {
  return index < step.operands.size() ? step.operands[index] : absent;
}

std::string StepRun::text(size_t index) const {
  return spelling_of(operand(index));
}

const Value& StepRun::option(std::string_view name) const {
  const auto found = std::ranges::find(step.options.with, name, &Value::Object::value_type::first);
  return found != step.options.with.end() ? found->second : absent;
}

std::filesystem::path StepRun::input_path(const std::string& path) const {
  return absolute_path(std::filesystem::path(step.place.file).parent_path() / path).lexically_normal();
}

void StepRun::note_field(const Value& reply) {
  if (field.value_or(Field::plain) != Field::plain) return;
  const Value& said = reply["password"];
  field = said.is_null() ? Field::plain : said == "same" ? Field::same_password : Field::other_password;
}

Deadline StepRun::load_deadline() const {
  return step.options.within ? deadline : context.deadline(context.options().load_timeout);
}

std::vector<std::string> texts_of(const Value& value) {
  if (value.is_null()) return {};
  if (!value.is(Value::Type::list)) return {spelling_of(value)};
  std::vector<std::string> texts;
  std::ranges::transform(value.as_list(), std::back_inserter(texts), spelling_of);
  return texts;
}

}  // namespace hag::browser
