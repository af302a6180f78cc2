// Files in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <string>
#include <string_view>
#include <utility>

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

// A file that is added to at its end, by one writer at a time.
class GrowingFile {
 public:
  // Makes it if need be, with the folders on the way.
  static Result<GrowingFile> open(const std::filesystem::path& path);
  GrowingFile(GrowingFile&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  GrowingFile& operator=(GrowingFile&&) = delete;
  ~GrowingFile();

  // False if another has the lock. It lasts as long as this object, or its process.
  bool try_lock() const;

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const;
  // Differs once the file has been changed or replaced.
  std::string stamp() const;

  // All of the bytes or, if that fails, none.
  Result<void> append(std::string_view bytes) const;
  Result<void> cut_to(std::uint64_t size) const;
  // Waits until what it holds is on the disk.
  Result<void> sync() const;

 private:
  GrowingFile(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace hag
