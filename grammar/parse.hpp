// From the text of a script to its syntax tree.
#pragma once

#include <chrono>
#include <optional>
#include <tl/expected.hpp>

#include "grammar/diagnostic.hpp"
#include "grammar/syntax.hpp"

namespace hag::grammar {

inline constexpr int max_nesting = 100;      // Of brackets, blocks and prefix operators.
inline constexpr int max_tree_depth = 2000;  // Which each operator of a chain adds to.

// Gives hints about which of `candidates` a misspelt word was meant to be.
using Suggest = std::vector<std::string> (*)(std::string_view word,
                                             const std::vector<std::string>& candidates);

// Stops at the first error.
tl::expected<Script, Diagnostic> parse(std::shared_ptr<const Source> source, Suggest suggest = nullptr);

// In the order of the text. It reads on after a wrong statement where the layout shows its end.
std::vector<Diagnostic> find_syntax_errors(std::shared_ptr<const Source> source, Suggest suggest = nullptr);

// A duration as a script writes it, such as "250ms" or "1.5s".
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace hag::grammar
