// Masking, stand-ins and the way back.
#include "runtime/secrets/secrets.hpp"

#include <rapidcheck.h>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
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

TEST_CASE("a secret is masked in CSV, in markup and in the wrong encoding") {
  const Secrets secrets = secrets_of({{"word", "vü \"K€x"}});
  for (const char* echo :
       {"vü \"\"K€x", "v<b>ü</b> &quot;K<wbr>€x", "v%FC+%22K%80x", "vÃ¼ \"Kâ‚¬x", "v%u00FC%20%22K%u20ACx"})
    CHECK(secrets.mask(std::string("[") + echo + "]") == "[***]");
}

TEST_CASE("a secret is masked in Base64, wherever it starts") {
  const std::string secret = GENERATE("tok_Zq8mV3xLp0Rt7uKw", "a?>~b");
  const Secrets secrets = secrets_of({{"token", secret}});
  CHECK(conceal(secrets, "Basic " + to_base64(secret)) == "Basic ***");
  CHECK(secrets.mask(net::percent_encode(to_base64("app:" + secret))) == "YXBwO***");
  CHECK(secrets.mask(to_base64("ad:" + secret)) == "YWQ***");
  std::string for_urls = to_base64("demo:" + secret);
  std::ranges::replace(for_urls, '+', '-');
  std::ranges::replace(for_urls, '/', '_');
  CHECK(secrets.mask(for_urls) == "ZGVtbz***");
}

TEST_CASE("a secret is masked in Base64 of its other spellings, and across lines") {
  const Secrets secrets = secrets_of({{"word", "pässwörd/2027 long!"}});
  for (const std::string& spelt : {std::string("p\xe4ssw\xf6rd/2027 long!"), to_base64("pässwörd/2027 long!"),
                                   std::string("p%C3%A4ssw%C3%B6rd%2F2027%20long!")})
    CHECK(secrets.mask(to_base64(spelt)) == "***");
  CHECK(secrets.mask(to_base64("pässwörd/2027 long!").insert(14, "\r\n")) == "***");
}

TEST_CASE("a long part of a secret is masked, and has no stand-in") {
  const Secrets secrets = secrets_of({{"token", "tok_Zq8mV3xLp0Rt7uKw"}});
  CHECK(conceal(secrets, "tok_Zq8mV3xLp0Rt7… …Q8MV3XLP0RT7UKW tok_Zq8mV3xLp0Rt7uKw") ==
        "***… …*** {{token}}");
  CHECK(secrets.mask(to_base64("tok_Zq8mV3xLp0Rt7u")) == "***");
  CHECK(secrets.mask("tok_Zq8mV3xLp0…") == "tok_Zq8mV3xLp0…");
}

TEST_CASE("the host of a secret address is no part of it") {
  const Secrets secrets =
      secrets_of({{"user", "ada@a-long-company-name.example"},
                  {"link", "https://accounts.shop.example/password/reset/form?t=Zq8mV3xLp0Rt7uKw1"}});
  for (const char* text :
       {"bob@a-long-company-name.example", "https://accounts.shop.example/password/reset/form"})
    CHECK(secrets.mask(text) == text);
  CHECK(secrets.mask("[Zq8mV3xLp0Rt7uKw1]") == "[***]");
}

TEST_CASE("a typed password is masked, and is no secret to a lock") {
  const Secrets secrets;
  for (const char* password : {"hunter2", "swordfish", "admin", "2024"})
    hide_typed_password(secrets, password, "");
  CHECK(secrets.mask("hunter2s swordfish ADMIN. ?p=%202024&q") == "***s *** ***. ?p=%20***&q");
  CHECK(conceal(secrets, "hunter2") == "hunter2");
  CHECK(!has_secrets(secrets));
  for (const char* text :
       {"administrator", "admin@shop.example", "site-admin", "2024-03-01", "12024", "2024.50"})
    CHECK(secrets.mask(text) == text);
}

TEST_CASE("a tiny password, or one that the page had before, is masked where it is called one") {
  const Secrets secrets;
  for (const char* password : {"12", "demo"}) hide_typed_password(secrets, password, "Demo Shop");
  CHECK(secrets.mask("Your PIN is 12. Password: demo /in?user=demo&pw=demo") ==
        "Your PIN is ***. Password: *** /in?user=demo&pw=***");
  for (const char* text : {"room 12", "Demo Shop", "A password needs 12 letters"})
    CHECK(secrets.mask(text) == text);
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
