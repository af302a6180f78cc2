// Small operations on UTF-8 text.
#pragma once

#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hag {

// `text` as a script's double-quoted literal.
std::string quote(std::string_view text);

// A number as scripts print it: 3, not 3.0.
std::string format_number(double number);

// "1 step" or "2 steps". `plural` is for a noun that takes more than an s.
std::string counted(size_t count, std::string_view noun, std::string_view plural = {});

std::string lower_ascii(std::string_view text);

// Without what JavaScript counts as white space, at either end.
std::string_view trimmed(std::string_view text);

// Always past `start`, even at the end of the text.
size_t end_of_code_point(std::string_view text, size_t start);

size_t count_code_points(std::string_view text);

// Without its first `count` code points. It is quick even far into a long text.
std::string_view after_code_points(std::string_view text, size_t count);

// The code points of `text`, each as its own bytes.
std::vector<std::string_view> code_points(std::string_view text);

// Refuses a text that is too long to be a value.
Result<void> check_text_size(size_t bytes);

// The candidate that `word` is most likely a misspelling of, for "did you mean".
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

// The hint "did you mean `…`?" if there is such a candidate, else no hints.
std::vector<std::string> did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

std::string to_base64(std::string_view bytes);
std::string from_base64(std::string_view text);

}  // namespace hag
