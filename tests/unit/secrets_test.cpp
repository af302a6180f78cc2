// Masking, stand-ins and the way back.
#include "runtime/secrets/secrets.hpp"

#include <rapidcheck.h>

#include "runtime/core/json.hpp"
#include "runtime/net/url.hpp"
#include "tests/unit/catch.hpp"

namespace hag {
namespace {

Secrets secrets_of(std::initializer_list<std::pair<const char*, std::string>> entries) {
  Secrets secrets;
  for (const auto& [name, value] : entries) secrets.add(name, value);
  return secrets;
}

TEST_CASE("a secret is masked in each spelling") {
  const Secrets secrets = secrets_of({{"pin", "pä ss<\"😀"}});
  for (const char* echo :
       {"pä ss<\"😀", "PÄSS <\"😀", "p%C3%a4+ss%3C%22%F0%9F%98%80", R"(p\u00e4 ss\u003c\"\ud83d\ude00)",
        "p&auml;&nbsp;ss&lt;&quot;&#x1F600;", "p%26%23228%3B%20ss%5Cu003c\"😀"}) {
    CHECK(secrets.mask(std::string("[") + echo + "]") == "[***]");
  }
  CHECK(secrets.mask("pass 100% &c \\") == "pass 100% &c \\");
}

TEST_CASE("overlapping secrets show no part of either") {
  const Secrets secrets = secrets_of({{"a", "abcdef"}, {"b", "defghi"}, {"c", "cde"}});
  CHECK(secrets.mask("-abcdefghi-cde-CDE") == "-***-***-CDE");
  CHECK(secrets_of({{"", std::string(50'000, 'a')}}).mask(std::string(200'000, 'a')) == "***");
}

TEST_CASE("only a named secret has a stand-in") {
  const Secrets secrets = secrets_of({{"", "a b/c"}, {"pin", "a b/c"}, {"", "sk-123456"}});
  CHECK(conceal(secrets, "a b/c sk-123456") == "{{pin}} ***");
  CHECK(reveal(secrets, "{{{pin}}} {{other}} {{}}") == "{a b/c} {{other}} {{}}");
  CHECK(reveal(secrets, "{{pin}}").is_secret());
  CHECK_FALSE(reveal(secrets, "{{other}}").is_secret());
}

TEST_CASE("any secret is found after it is encoded") {
  CHECK(rc::check([] {
    const auto secret =
        "k" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("%25&amp;\\\"n +u0"))) + "z";
    const Secrets secrets = secrets_of({{"", secret}});
    RC_ASSERT(secrets.mask(net::percent_encode(secret)) == "***");
    RC_ASSERT(secrets.mask(net::percent_encode(dump_value(secret))) == "%22***%22");
  }));
}

}  // namespace
}  // namespace hag
