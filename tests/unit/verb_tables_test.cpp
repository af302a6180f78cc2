// The grammar and the runtime each have a table of verbs, since neither can see the other.
#include <algorithm>

#include "grammar/vocabulary.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "tests/unit/catch.hpp"

namespace hag {
namespace {

TEST_CASE("verb tables: the grammar writes each of the runtime's verbs with the same operands") {
  const auto forms = grammar::step_forms();
  REQUIRE_FALSE(browser::verbs().empty());
  for (const browser::Verb& verb : browser::verbs()) {
    INFO(verb.name);
    const auto form = std::ranges::find(forms, verb.name, &grammar::StepForm::verb);
    REQUIRE((form != forms.end()));
    REQUIRE(form->slots.size() == verb.operands.size());
    for (size_t at = 0; at < verb.operands.size(); ++at) {
      INFO(verb.operands[at].name);
      CHECK(std::string(form->slots[at].lead) == std::string(verb.operands[at].lead));
      CHECK(form->slots[at].optional == verb.operands[at].optional);
    }
  }
}

TEST_CASE("verb tables: the runtime knows each of the grammar's verbs, and their traits agree") {
  for (const grammar::StepForm& form : grammar::step_forms()) {
    INFO(form.verb);
    const bool is_script_only = has_trait(form.verb, Trait::script_only);
    CHECK(is_script_only == (browser::find_verb(form.verb) == nullptr));
    if (is_script_only) CHECK(form.slots.size() == 1);
    CHECK(form.is_about_a_value == has_trait(form.verb, Trait::checks | Trait::writes_result));
  }
}

}  // namespace
}  // namespace hag
