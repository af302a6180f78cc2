#include "runtime/net/url.hpp"

#include <rapidcheck.h>

#include "runtime/net/proxy.hpp"
#include "tests/unit/catch.hpp"

namespace hag::net {
namespace {

using UrlCases = std::vector<std::pair<std::string, std::string>>;

std::string text_of(const std::optional<Url>& url) {
  return url ? url->text() : "invalid";
}

TEST_CASE("URLs are read as browsers read them") {
  const UrlCases cases = {
      {" HTTP://Example.COM:80/a b/é?q=x y#top ", "http://example.com/a%20b/%C3%A9?q=x%20y#top"},
      {"https://example.com", "https://example.com/"},
      {"https:example.com/a", "https://example.com/a"},
      {R"(https://good.test\@evil.test/)", "https://good.test/@evil.test/"},
      {"https://good.test@x@evil.test/", "https://good.test%40x@evil.test/"},
      {"https://evil.test#@good.test", "https://evil.test/#@good.test"},
      {"http://ex%41mple.com/a/%2e%2E/b", "http://example.com/b"},
      {"ht\ttp://a.test/\r\nb", "http://a.test/b"},
      {"http://0x7f.1:8080/", "http://127.0.0.1:8080/"},
      {"ws://[0:0::1]:9222/x", "ws://[::1]:9222/x"},
      {"file:/tmp/a b.html", "file:///tmp/a%20b.html"},
      {"about:blank", "about:blank"},
      {"data:text/html,<p>a/../b", "data:text/html,<p>a/../b"},
      {"http://", "invalid"},
      {"http://a b/", "invalid"},
      {"http://a.test:99999/", "invalid"},
      {"http://a.test:8x/", "invalid"},
      {"http://a%0d%0a.test/", "invalid"},
      {"/path", "invalid"},
      {"", "invalid"},
  };
  for (const auto& [written, meant] : cases) CHECK(text_of(parse_url(written)) == meant);
  CHECK(parse_url("wss://u:p@a:444/c?key=1").value_or(Url()).shown() == "wss://a:444/c");
}

TEST_CASE("a typed URL may lack its scheme") {
  const UrlCases cases = {
      {"example.com/a", "https://example.com/a"},
      {"example.com:443", "https://example.com/"},
      {"example.com:8080", "http://example.com:8080/"},
      {"localhost:3000/a", "http://localhost:3000/a"},
      {"10.0.0.5", "http://10.0.0.5/"},
      {"about:blank", "about:blank"},
      {"./page.html", "invalid"},
      {"/page.html", "invalid"},
  };
  for (const auto& [written, meant] : cases) CHECK(text_of(parse_typed_url(written)) == meant);
}

TEST_CASE("references resolve as in RFC 3986") {
  const Url base = parse_url("http://a/b/c/d;p?q#f").value_or(Url());
  const UrlCases cases = {
      {"g", "http://a/b/c/g"},      {"g/", "http://a/b/c/g/"},    {"/g", "http://a/g"},
      {"//g", "http://g/"},         {"?y", "http://a/b/c/d;p?y"}, {"#s", "http://a/b/c/d;p?q#s"},
      {"", "http://a/b/c/d;p?q"},   {".", "http://a/b/c/"},       {"..", "http://a/b/"},
      {"../../../g", "http://a/g"}, {"g/../h", "http://a/b/c/h"}, {"g?y/../x", "http://a/b/c/g?y/../x"},
      {"https://x/", "https://x/"}, {R"(/\x)", "http://x/"},      {"mailto:a@b", "mailto:a@b"},
  };
  for (const auto& [written, meant] : cases) CHECK(text_of(resolve_url(base, written)) == meant);
  CHECK(text_of(resolve_url(parse_url("file:///a/b.html").value_or(Url()), "c.html")) == "file:///a/c.html");
  CHECK(text_of(resolve_url(parse_url("about:blank").value_or(Url()), "c.html")) == "invalid");
  CHECK(file_url("/tmp/a #1?/100%.html") == "file:///tmp/a%20%231%3F/100%25.html");
}

TEST_CASE("URLs and percent-encoding survive a round trip") {
  CHECK(rc::check([](const std::string& text) { RC_ASSERT(percent_decode(percent_encode(text)) == text); }));
  CHECK(rc::check([] {
    const auto rest = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a1./\\:@?#%2e[] ")));
    if (const auto url = parse_url("http://h" + rest))
      RC_ASSERT(text_of(parse_url(url->text())) == url->text());
  }));
}

TEST_CASE("NO_PROXY covers domains, addresses and ranges") {
  const auto exempt = [](const char* url, const char* list) {
    return is_exempt(parse_url(url).value_or(Url()), list);
  };
  CHECK(exempt("https://a.test", "*"));
  CHECK(exempt("https://api.a.test", "b.test, A.test"));
  CHECK(exempt("https://api.a.test", ".a.test"));
  CHECK(exempt("https://api.a.test", "*.a.test"));
  CHECK(exempt("https://a.test", "a.test:443"));
  CHECK(exempt("http://10.1.2.3", "10.0.0.0/8"));
  CHECK(exempt("http://[fd00::1]", "fd00::/8"));
  CHECK_FALSE(exempt("https://a.test", ""));
  CHECK_FALSE(exempt("https://a.test", ",."));
  CHECK_FALSE(exempt("https://banana.test", "a.test"));
  CHECK_FALSE(exempt("https://a.test", "a.test:80"));
  CHECK_FALSE(exempt("http://11.1.2.3", "10.0.0.0/8,11.1.2.4"));
}

}  // namespace
}  // namespace hag::net
