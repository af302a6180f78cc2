// Adds rows to the end of CSV and JSON Lines files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <span>

namespace hag::stdlib {

struct NewRows {
  enum class Format { csv, json_lines };

  Format format;
  std::filesystem::path path;
  Value::List rows;
};

// Text that is about to go at the end of a file, which has `offset` bytes.
struct Addition {
  std::filesystem::path path;
  std::uint64_t offset = 0;
  std::string text;
};

// Nothing is written unless every row fits its file, and `announce`, which may be empty, has succeeded. The
// files are locked meanwhile.
Result<void> append_rows(std::span<const NewRows> batches,
                         const std::function<Result<void>(std::span<const Addition>)>& announce = {});

// If set, this thread's `append_csv` and `append_jsonl` leave their rows here, and write nothing.
std::vector<NewRows>*& held_rows();

}  // namespace hag::stdlib
