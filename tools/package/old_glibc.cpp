// What hag and Debian 12's libraries take from a glibc that is newer than 2.28.
//
// The linker sends each call of NAME to __wrap_NAME. __real_NAME is the system's own, and null where it has
// none.
#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace {

// For the next posix_spawn of this thread.
thread_local std::string spawn_folder;

std::chrono::nanoseconds duration_of(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

timespec now_on(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return now;
}

int highest_descriptor() {
  DIR* folder = opendir("/proc/self/fd");
  if (folder == nullptr) return FD_SETSIZE;
  int highest = 0;
  while (const dirent* entry = readdir(folder)) highest = std::max(highest, std::atoi(entry->d_name));
  closedir(folder);
  return highest;
}

struct Search {
  ElfW(Addr) address;
  void* unwind_table;
};

int find_unwind_table(dl_phdr_info* object, size_t, void* data) {
  auto* search = static_cast<Search*>(data);
  bool has_address = false;
  void* table = nullptr;
  for (const auto* segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; ++segment) {
    const ElfW(Addr) start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) has_address = true;
    if (segment->p_type == PT_GNU_EH_FRAME) table = reinterpret_cast<void*>(start);
  }
  if (has_address) search->unwind_table = table;
  return has_address ? 1 : 0;
}

}  // namespace

extern "C" {

// 2.32. Zero is always safe.
char __libc_single_threaded = 0;

// 2.36
uint32_t __wrap_arc4random() {
  uint32_t number = 0;
  if (getentropy(&number, sizeof number) != 0) std::abort();
  return number;
}

// 2.35. The unwinder reads only this field.
int __wrap__dl_find_object(void* address, dl_find_object* found) {
  Search search = {reinterpret_cast<ElfW(Addr)>(address), nullptr};
  if (dl_iterate_phdr(find_unwind_table, &search) == 0) return -1;
  *found = {};
  found->dlfo_eh_frame = search.unwind_table;
  return 0;
}

// 2.30. libstdc++ reads its own clock afterwards to tell a timeout, so waking early does no harm.
[[gnu::weak]] decltype(pthread_cond_clockwait) __real_pthread_cond_clockwait;
int __wrap_pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                  const timespec* end) {
  if (__real_pthread_cond_clockwait != nullptr)
    return __real_pthread_cond_clockwait(condition, mutex, clock, end);
  const auto left = std::min<std::chrono::nanoseconds>(duration_of(*end) - duration_of(now_on(clock)),
                                                       std::chrono::hours(24));
  const auto [seconds, nanoseconds] =
      std::ldiv((duration_of(now_on(CLOCK_REALTIME)) + left).count(), std::nano::den);
  const timespec by_wall_clock = {seconds, nanoseconds};
  return pthread_cond_timedwait(condition, mutex, &by_wall_clock);
}

// 2.34
[[gnu::weak]] decltype(posix_spawn_file_actions_addclosefrom_np)
    __real_posix_spawn_file_actions_addclosefrom_np;
int __wrap_posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t* actions, int lowest) {
  const auto own = __real_posix_spawn_file_actions_addclosefrom_np;
  if (own != nullptr) return own(actions, lowest);
  // Other threads may open more before the spawn, and get the lowest numbers that are free.
  constexpr int margin = 256;
  const int last = highest_descriptor() + margin;
  for (int number = lowest; number <= last; ++number) posix_spawn_file_actions_addclose(actions, number);
  return 0;
}

// 2.29. Without it, a shell changes the folder and then becomes the program.
[[gnu::weak]] decltype(posix_spawn_file_actions_addchdir_np) __real_posix_spawn_file_actions_addchdir_np;
int __wrap_posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t* actions, const char* folder) {
  const auto own = __real_posix_spawn_file_actions_addchdir_np;
  if (own != nullptr) return own(actions, folder);
  spawn_folder = std::string(folder[0] == '/' ? "" : "./") + folder + "/.";
  return 0;
}

decltype(posix_spawn) __real_posix_spawn;
int __wrap_posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                       const posix_spawnattr_t* attributes, char* const* arguments, char* const* variables) {
  const std::string folder = std::exchange(spawn_folder, "");
  if (folder.empty()) return __real_posix_spawn(id, path, actions, attributes, arguments, variables);
  if (access(folder.c_str(), X_OK) != 0) return errno;
  std::vector<const char*> words = {"/bin/sh", "-c", R"(cd -P "$0" && exec "$@")", folder.c_str(), path};
  for (char* const* argument = arguments + 1; *argument != nullptr; ++argument) words.push_back(*argument);
  words.push_back(nullptr);
  return __real_posix_spawn(id, words[0], actions, attributes, const_cast<char* const*>(words.data()),
                            variables);
}

}  // extern "C"
