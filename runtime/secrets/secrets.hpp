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

// Whether Secrets::mask would find anything in `text`.
bool holds_secret(const Secrets& secrets, std::string_view text);

// For a value that was computed from a secret: makes a secret of each text in it that is long enough.
void hide_texts_in(const Value& value, const Secrets& secrets);

// Like Secrets::mask, but a secret that has a name becomes its stand-in.
std::string conceal(const Secrets& secrets, std::string_view text);

// The same for every text and key in `value`, and for a number that spells a secret.
Value conceal_value(const Secrets& secrets, const Value& value);

// `value` with the real thing for each stand-in. Every text that gained a secret is marked as one.
// `encode`, if given, prepares a secret for the place where it goes.
Value reveal(const Secrets& secrets, const Value& value, std::string (*encode)(std::string_view) = nullptr);

}  // namespace hag
