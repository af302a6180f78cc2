// What `hag gen` and `hag replay` share: reading a recording, and running it with no script on disk.
#pragma once

#include <functional>

#include "cli/settings/settings.hpp"
#include "codegen/readers.hpp"

namespace hag::cli {

// Those that choose what to read: --url, --task and --path.
std::vector<Flag> reading_flags();
// Those that a run of a recording takes.
std::vector<Flag> playback_flags();

bool is_script_name(const std::filesystem::path& file);

// Reads the command's one file.
Result<codegen::Imported> import_recording(const Arguments& arguments);
void print_notes(const codegen::Imported& imported);

// A recording that is ready to run, with its own passwords for any secrets that have not been given.
struct Playback {
  Settings settings;
  stdlib::Library library;
  interpreter::Program program;
  interpreter::RunOptions options;

  // Gives the exit status.
  int run(interpreter::Reporter& reporter) const;
};

Result<Playback> prepare_playback(const codegen::Imported& imported, const Arguments& arguments);

}  // namespace hag::cli
