// Whole files in and out.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <string>
#include <string_view>

namespace hag {

inline constexpr size_t max_file_bytes = size_t{256} << 20;

// Errors are failures that name the file and the cause.
Result<std::string> read_file(const std::filesystem::path& path);

enum class Readers { anyone, owner };

// Makes the folders on the way, and replaces the file in one step or not at all.
Result<void> write_file(const std::filesystem::path& path, std::string_view bytes,
                        Readers readers = Readers::anyone);

// The same, for bytes that `produce` hands over a piece at a time. If it fails, the file stays as it was.
using ByteSink = std::function<void(std::string_view)>;
Result<void> write_file_in_pieces(const std::filesystem::path& path,
                                  const std::function<Result<void>(const ByteSink&)>& produce,
                                  Readers readers = Readers::anyone);

}  // namespace hag
