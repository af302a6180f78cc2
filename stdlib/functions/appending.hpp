// Adds rows to the end of CSV and JSON Lines files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <span>

#include "runtime/core/outputs.hpp"

namespace hag::stdlib {

struct NewRows {
  enum class Format { csv, json_lines };

  Format format;
  std::filesystem::path path;
  Value::List rows;
};

// Text that is about to go at the end of a file, which has `offset` bytes.
struct Addition {
  NewRows::Format format;
  std::filesystem::path path;  // As the script gave it.
  std::filesystem::path file;  // Its `real_path`.
  std::uint64_t offset = 0;
  std::string text;
};

// A real path, for a message.
std::string shown_path(const std::filesystem::path& file);

// Nothing is written unless every row fits its file, and `announce`, which may be empty, has succeeded. The
// files are locked meanwhile.
Result<void> append_rows(std::span<const NewRows> batches,
                         const std::function<Result<void>(std::span<const Addition>)>& announce = {});

// If set, this thread's `append_csv` and `append_jsonl` leave their rows here, and write nothing.
std::vector<NewRows>*& held_rows();

// The rows that are held after it is made, which a failed attempt of a `retry` must not leave.
class AttemptRows {
 public:
  AttemptRows() : before_(held_rows() != nullptr ? held_rows()->size() : 0) {}
  void drop() const;

 private:
  size_t before_;
};

}  // namespace hag::stdlib
