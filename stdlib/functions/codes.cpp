// Built-in functions that make one-time codes and data that no other run has used.
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <array>
#include <random>

#include "runtime/core/text.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::stdlib {
namespace {

// The key is a secret, so no message shows it.
Result<std::string> key_bytes(std::string_view base32) {
  constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz234567";
  std::string bytes;
  std::uint32_t held = 0;
  int bits = 0;
  for (const char letter : lower_ascii(trimmed(base32))) {
    if (letter == ' ' || letter == '-' || letter == '=') continue;
    const size_t digit = alphabet.find(letter);
    if (digit == std::string_view::npos)
      return failure("the key is not Base32, whose characters are A to Z and 2 to 7");
    held = held << 5U | static_cast<std::uint32_t>(digit);
    bits += 5;
    if (bits >= 8) {
      bits -= 8;
      bytes += static_cast<char>(held >> bits);
    }
  }
  if (bytes.empty()) return failure("the key is empty");
  return bytes;
}

// What a key, or the otpauth: address in a QR code, says.
Result<Value> settings_in(const Call& call) {
  const std::string& key = call.arguments[0].as_text();
  if (!lower_ascii(key).starts_with("otpauth:")) return Value::Object{{"secret", key}};
  if (!lower_ascii(key).starts_with("otpauth://totp/"))
    return failure("the address is not that of a time-based key");
  return HAG_TRY(parse_url(call))["query"];
}

std::string random_text(std::string_view alphabet, size_t size) {
  std::random_device source;
  std::uniform_int_distribution<size_t> pick(0, alphabet.size() - 1);
  std::string text(size, ' ');
  for (char& letter : text) letter = alphabet[pick(source)];
  return text;
}

// A letter first, since many sites want that of a user name.
std::string fresh_id() {
  constexpr std::string_view characters = "abcdefghijklmnopqrstuvwxyz0123456789";
  return random_text(characters.substr(0, 26), 1) + random_text(characters, 11);
}

}  // namespace

Result<Value> totp(const Call& call) {
  const Value& options = call.arguments[1];
  HAG_TRY(check_options(options, {"digits", "period", "algorithm", "time"}));
  const Value settings = HAG_TRY(settings_in(call));
  const auto setting = [&](const char* name, int usual, int least, int most) -> Result<int> {
    Value given = options[name];
    if (given.is(Value::Type::duration)) given = std::chrono::duration<double>(given.as_duration()).count();
    if (given.is_null() && !settings[name].is_null())
      given = std::strtod(settings[name].as_text().c_str(), nullptr);
    return given.is_null() ? usual : whole_number(given, fmt::format("`{}`", name), least, most);
  };
  const int digits = HAG_TRY(setting("digits", 6, 6, 10));
  const int period = HAG_TRY(setting("period", 30, 1, 86400));
  const Value& named = options["algorithm"].is_null() ? settings["algorithm"] : options["algorithm"];
  std::string algorithm = named.is_null() ? "sha1" : lower_ascii(named.text_or_empty());
  std::erase(algorithm, '-');
  if (algorithm != "sha1" && algorithm != "sha256" && algorithm != "sha512")
    return wrong_type("`algorithm`", R"("SHA1", "SHA256" or "SHA512")", named);
  const Value time = options["time"].is_null() ? HAG_TRY(now(call)) : options["time"];
  if (!time.is(Value::Type::text)) return wrong_type("`time`", "a time, as text", time);

  // RFC 6238, on RFC 4226.
  const auto counter = static_cast<std::uint64_t>(HAG_TRY(since_epoch(time)) / std::chrono::seconds(period));
  std::array<unsigned char, 8> message{};
  for (size_t at = 0; at < message.size(); ++at)
    message.at(at) = static_cast<unsigned char>(counter >> (56 - 8 * at));
  const std::string key = HAG_TRY(key_bytes(settings["secret"].text_or_empty()));
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (HMAC(EVP_get_digestbyname(algorithm.c_str()), key.data(), static_cast<int>(key.size()), message.data(),
           message.size(), digest.data(), &size) == nullptr) {
    return unavailable("OpenSSL does not offer " + algorithm);
  }
  std::uint32_t code = 0;
  for (size_t at = 0; at < 4; ++at) code = code << 8U | digest.at((digest.at(size - 1) & 0xfU) + at);
  return fmt::format("{:010}", code & 0x7fffffffU).substr(static_cast<size_t>(10 - digits));
}

Result<Value> uuid(const Call& /*call*/) {
  const auto hex = [](size_t size) { return random_text("0123456789abcdef", size); };
  return fmt::format("{}-{}-4{}-{}{}-{}", hex(8), hex(4), hex(3), random_text("89ab", 1), hex(3), hex(12));
}

Result<Value> unique_id(const Call& call) {
  return call.arguments[0].text_or_empty() + fresh_id();
}

Result<Value> unique_email(const Call& call) {
  const std::string given = call.arguments[0].is_null() ? "example.com" : call.arguments[0].as_text();
  const size_t at = given.rfind('@');
  if (at == std::string::npos || at == 0) return fmt::format("{}@{}", fresh_id(), given.substr(at + 1));
  return fmt::format("{}+{}{}", given.substr(0, at), fresh_id(), given.substr(at));
}

Result<Value> random_integer(const Call& call) {
  constexpr int most = 2'000'000'000;
  const int low = HAG_TRY(whole_number(call.arguments[0], "`low`", -most, most));
  const int high = HAG_TRY(whole_number(call.arguments[1], "`high`", low, most));
  std::random_device source;
  return std::uniform_int_distribution<int>(low, high)(source);
}

}  // namespace hag::stdlib
