// Between bytes and the protocol's positions, which count lines and UTF-16 code units from 0.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>

#include "grammar/source.hpp"

namespace hag::cli::lsp {

// A position past the end of its line, or of the text, means that end.
Result<std::uint32_t> offset_at(const grammar::Source& source, const Value& position);

Value range_of(const grammar::Source& source, grammar::Span span);

}  // namespace hag::cli::lsp
