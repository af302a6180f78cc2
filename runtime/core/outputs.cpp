#include "runtime/core/outputs.hpp"

#include "runtime/core/working_folder.hpp"

namespace hag {

std::function<Result<void>(const std::filesystem::path&, Writing)>& write_guard() {
  thread_local std::function<Result<void>(const std::filesystem::path&, Writing)> guard;
  return guard;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute_path(path), ignored);
}

Result<void> write_output(const std::filesystem::path& path, std::string_view bytes, Readers readers) {
  if (write_guard()) HAG_TRY(write_guard()(real_path(path), Writing::replaces));
  return write_file(path, bytes, readers);
}

}  // namespace hag
