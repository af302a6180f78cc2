// What the runtime does with secrets besides masking them: stand-ins for a model, and the way back.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag {

// What a model sees and writes in place of the secret with this name: {{name}}.
std::string stand_in(std::string_view name);

// The names of the secrets that a model may use, sorted.
std::vector<std::string> secret_names(const Secrets& secrets);

bool has_secrets(const Secrets& secrets);

// For what a step has put into a password field, though nobody declared it. Secrets::mask hides it from then
// on. It stays the script's own data, which a lock, a file or an instruction may hold, so the functions here
// leave it unless they say otherwise.
//
// One that `is_ordinary_text` is hidden only as a word. If it is tiny, or a word of `page_before`, the page
// as it was before the typing, it is hidden only where it is called a password.
void hide_typed_password(const Secrets& secrets, const std::string& password, std::string_view page_before);
// For what has turned out to be only the start of a password.
void forget_typed_password(const Secrets& secrets, const std::string& password);
// Whether there is a secret, or a password has been typed.
bool has_anything_to_hide(const Secrets& secrets);
// How many secrets and typed passwords there have been. It never falls.
size_t count_hidden(const Secrets& secrets);
// Like `conceal`, for what a page shows: it hides typed passwords too.
std::string conceal_page_text(const Secrets& secrets, std::string_view text);

// Like Secrets::mask, but leaves the typed passwords that are ordinary.
std::string mask_distinctive(const Secrets& secrets, std::string_view text);
// Like Secrets::mask, but leaves all typed passwords.
std::string mask_declared(const Secrets& secrets, std::string_view text);

// Where Secrets::mask would cover `text`: each stretch's first byte and the one past its last.
std::vector<std::pair<size_t, size_t>> places_of_secrets(const Secrets& secrets, std::string_view text);

// Whether `mask_declared` would find anything in `text`.
bool holds_secret(const Secrets& secrets, std::string_view text);

// For a value that was computed from a secret: makes a secret of each text in it that is long enough.
void hide_texts_in(const Value& value, const Secrets& secrets);

// Like `mask_declared`, but the whole of a secret that has a name becomes its stand-in.
std::string conceal(const Secrets& secrets, std::string_view text);

// The same for every text and key in `value`, and for a number that spells a secret.
Value conceal_value(const Secrets& secrets, const Value& value);

// `value` with the real thing for each stand-in. Every text that gained a secret is marked as one.
// `encode`, if given, prepares a secret for the place where it goes.
Value reveal(const Secrets& secrets, const Value& value, std::string (*encode)(std::string_view) = nullptr);

}  // namespace hag
