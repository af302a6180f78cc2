// The one list of words that make a name look like that of a secret.
#pragma once

#include <string>
#include <string_view>

namespace hag {

// How much a false alarm may cost. Each level takes in the words of those before it.
enum class Suspicion {
  sure,    // Enough to warn a person: "Password", "api_key".
  likely,  // Enough to keep a typed value out of a file: "PIN", "token".
  wire,    // For a field of a request or a reply: "sid", "csrf", "signature".
  header,  // For a header that the user has added: "X-Authentication".
};

// As an RE2 group that ignores case, for use in a larger pattern.
std::string secret_words(Suspicion level);

// Whether the text has one of those words.
bool looks_secret(std::string_view text, Suspicion level);

}  // namespace hag
