#include "runtime/secrets/names.hpp"

#include <re2/re2.h>

#include <array>

namespace hag {
namespace {

// By level. A short word counts only where no letter touches it.
constexpr std::array words_by_level = {
    "pass[ _-]?(word|code|phrase)|passwd|passwort|pwd|api[ _-]?key|(api|access|auth)[ _-]?token|client[ "
    "_-]?secret"
    "|kennwort|contraseña|mot de passe|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호"
    "|contrasena|contrasenya|palavra.passe|haslo|şifre|mật khẩu|lösenord|passord|adgangskode|kodeord|salasana"
    "|jelszó|kata sandi|kata laluan|lozinka|lykilorð|slaptažodis|парола|лозинка|كلمة ال(مرور|سر)|رمز "
    "عبور|گذرواژه"
    "|סיסמ[הא]|รหัสผ่าน|κωδικ[όο]ς πρ[όο]σβασης|συνθηματικ|पासवर्ड|পাসওয়ার্ড|கடவுச்சொல்|暗証番号|口令|암호",

    "pass[ _-]?w|pswd|pword|secret([^aá]|[aá]([^r]|$)|$)|token|authorization|api.key|security code"
    "|(^|[^a-z])(pin|otp|cvv|cvc|senha|clave|parola|parole|parool|heslo|geslo|sifre|sandi|mdp|κωδικός)"
    "([^a-z]|$)|(^|[^a-z])(u|user|new|old|log(in|on)|txt|re|conf(irm)?|cur(rent)?|admin|my|db)?(pass|pw|psw)("
    "[^a-z]|$)"
    "|(?-i:[a-z](Pass|Pw|Pin)([^a-z]|$))",

    "credential|signature|session|cookie|[cx]srf|(access|private|subscription).?key|assertion|samlresponse|"
    "verifier"
    "|(^|[^a-z])(auth|sig|sid|jwt)([^a-z]|$)|^(key|code)$",

    "auth|key|pass",
};

}  // namespace

std::string secret_words(Suspicion level) {
  std::string words = words_by_level[0];
  for (size_t at = 1; at <= static_cast<size_t>(level); ++at) words.append("|").append(words_by_level.at(at));
  return "(?i:" + words + ")";
}

bool looks_secret(std::string_view text, Suspicion level) {
  using enum Suspicion;
  static const std::array<RE2, 4> patterns = {RE2(secret_words(sure)), RE2(secret_words(likely)),
                                              RE2(secret_words(wire)), RE2(secret_words(header))};
  return RE2::PartialMatch({text.data(), text.size()}, patterns.at(static_cast<size_t>(level)));
}

}  // namespace hag
