#include "runtime/core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <tuple>

#include "runtime/core/confinement.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> file_error(std::string_view action, const fs::path& path, int code) {
  return failure(
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(code)));
}

// Gives the error number, or 0.
int write_all(int descriptor, std::string_view bytes) {
  int code = 0;
  while (!bytes.empty() && code == 0) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno != EINTR) {
      code = errno;
    }
  }
  return code;
}

// Gives a draft the owner and the mode of the file that it replaces, as far as this user may.
void take_after(const fs::path& original, int draft) {
  struct stat about {};
  if (::stat(original.c_str(), &about) != 0) return;
  std::ignore = ::fchown(draft, about.st_uid, about.st_gid);
  ::fchmod(draft, about.st_mode & 0777);
}

}  // namespace

Result<std::string> read_file(const fs::path& path) {
  HAG_TRY(require_access(path));
  const auto too_large = [&] {
    return failure(fmt::format("cannot read {}: it is over {} MiB", path.string(), max_file_bytes >> 20));
  };
  const fs::path file = in_working_folder(path);
  std::error_code has_no_size;  // A pipe or a device is measured as it is read.
  if (fs::file_size(file, has_no_size) > max_file_bytes && !has_no_size) return too_large();
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return file_error("read", path, errno);
  std::string bytes;
  std::array<char, 65536> block{};
  ssize_t count = 0;
  while (bytes.size() <= max_file_bytes && (count = ::read(descriptor, block.data(), block.size())) > 0) {
    bytes.append(block.data(), static_cast<size_t>(count));
  }
  const int code = errno;
  ::close(descriptor);
  if (count < 0) return file_error("read", path, code);
  if (bytes.size() > max_file_bytes) return too_large();
  return bytes;
}

Result<void> write_file(const fs::path& path, std::string_view bytes, Readers readers) {
  const auto produce = [&](const ByteSink& write) {
    write(bytes);
    return Result<void>();
  };
  return write_file_in_pieces(path, produce, readers);
}

Result<void> write_file_in_pieces(const fs::path& path,
                                  const std::function<Result<void>(const ByteSink&)>& produce,
                                  Readers readers) {
  HAG_TRY(require_access(path));
  std::error_code problem;
  const fs::path file = in_working_folder(path);
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), problem);
  if (problem) return file_error("write", path, problem.value());

  // A device or a pipe is written to, not replaced; a link keeps pointing at the file.
  const fs::file_status existing = fs::status(file, problem);
  const bool in_place = fs::is_other(existing);
  const fs::path target = fs::is_regular_file(existing) ? fs::canonical(file, problem) : file;
  static std::atomic<unsigned> serial = 0;
  const fs::path draft =
      in_place ? file : target.parent_path() / fmt::format(".hag-{}-{}", ::getpid(), ++serial);

  const mode_t mode = readers == Readers::owner       ? 0600
                      : fs::is_regular_file(existing) ? static_cast<mode_t>(existing.permissions())
                                                      : 0666;
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CLOEXEC | (in_place ? 0 : O_CREAT | O_EXCL), mode);
  if (descriptor < 0) return file_error("write", path, errno);
  if (!in_place && readers == Readers::anyone) take_after(target, descriptor);
  int code = 0;
  Result<void> produced =
      produce([&](std::string_view bytes) { code = code != 0 ? code : write_all(descriptor, bytes); });
  if (::close(descriptor) != 0 && code == 0) code = errno;
  if (!in_place && produced && code == 0 && ::rename(draft.c_str(), target.c_str()) != 0) code = errno;
  if (produced && code == 0) return {};
  if (!in_place) ::unlink(draft.c_str());
  return produced ? file_error("write", path, code) : produced;
}

Result<GrowingFile> GrowingFile::open(const fs::path& path) {
  HAG_TRY(require_access(path));
  std::error_code problem;
  const fs::path file = in_working_folder(path);
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), problem);
  if (problem) return file_error("write", path, problem.value());
  if (fs::is_other(file, problem))
    return failure(fmt::format("cannot append to {}: it is not a regular file", path.string()));
  const int descriptor = ::open(file.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) return file_error("write", path, errno);
  return GrowingFile(path, descriptor);
}

GrowingFile::~GrowingFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

// A file system that has no locks holds nobody up.
bool GrowingFile::try_lock() const {
  return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

std::uint64_t GrowingFile::size() const {
  struct stat about {};
  ::fstat(descriptor_, &about);
  return static_cast<std::uint64_t>(about.st_size);
}

std::string GrowingFile::stamp() const {
  struct stat about {};
  ::fstat(descriptor_, &about);
  return fmt::format("{} {} {} {}.{}", about.st_dev, about.st_ino, about.st_size, about.st_ctim.tv_sec,
                     about.st_ctim.tv_nsec);
}

Result<void> GrowingFile::append(std::string_view bytes) const {
  const std::uint64_t before = size();
  const int code = write_all(descriptor_, bytes);
  if (code == 0) return {};
  std::ignore = cut_to(before);
  return file_error("write", path_, code);
}

Result<void> GrowingFile::cut_to(std::uint64_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) return file_error("write", path_, errno);
  return {};
}

Result<void> GrowingFile::sync() const {
  if (::fdatasync(descriptor_) != 0) return file_error("write", path_, errno);
  return {};
}

}  // namespace hag
