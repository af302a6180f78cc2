#include "cli/playback/playback.hpp"

#include <algorithm>

#include "cli/scripts/scripts.hpp"
#include "codegen/writers.hpp"
#include "interpreter/lock/recorded_script.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli {

std::vector<Flag> reading_flags() {
  return {{"--url", "URL", "The page to start on"},
          {"--task", "NAME", "Of a state map: the task to take"},
          {"--path", "A..B", "Of a state map: the shortest way from one state to another"}};
}

std::vector<Flag> playback_flags() {
  std::vector<Flag> flags = {{"--param", "NAME=VALUE", "Give a param its value"},
                             {"--frozen", "", "Call no model (the default where CI is set)"},
                             {"--update", "", "Allow a model, in CI too"}};
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return flags;
}

bool is_script_name(const std::filesystem::path& file) {
  return lower_ascii(file.extension().string()) == ".hag";
}

Result<codegen::Imported> import_recording(const Arguments& arguments) {
  const std::string& path = arguments.positional[0];
  codegen::ReadOptions options{.task = arguments.last("--task").value_or(""),
                               .path = arguments.last("--path").value_or("")};
  if (const auto given = arguments.last("--url")) {
    const auto url = net::parse_typed_url(*given);
    if (!url) return usage_error("--url takes a URL, such as https://example.com/login");
    options.start_url = url->text();
  }
  const Result<std::string> text = read_file(path);
  if (!text) return usage_error(text.error().message);
  Result<codegen::Imported> imported = codegen::read_recording(*text, options);
  if (!imported) imported.error().message.insert(0, path + ": ");
  return imported;
}

void print_notes(const codegen::Imported& imported) {
  std::string lines;
  for (const std::string& note : imported.notes) lines += "note: " + codegen::comment_text(note) + "\n";
  interpreter::write_error_output(lines);
}

Result<Playback> prepare_playback(const codegen::Imported& imported, const Arguments& arguments) {
  const std::string& path = arguments.positional[0];
  Playback playback{HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(path, arguments))))};
  playback.library = library_for(playback.settings.run);
  // Errors show the script's lines, which are not the file's.
  auto program = interpreter::load_recorded(imported.recording, path + " (as a script)", playback.library);
  if (!program)
    return usage_error(path + " does not make a script: " + program.error().front().message,
                       program.error().front().hints);
  playback.program = std::move(*program);

  const std::vector<std::string> params = interpreter::param_names(playback.program);
  for (const auto& [name, value] : playback.settings.run.inputs.params) {
    if (std::ranges::count(params, name) == 0)
      return usage_error("the recording has no param `" + name + "`", did_you_mean(name, params));
  }
  playback.options = HAG_TRY(start_run(playback.settings));
  playback.options.inputs.inventory.insert(imported.secrets.begin(), imported.secrets.end());
  return playback;
}

int Playback::run(interpreter::Reporter& reporter) const {
  return interpreter::run_programs({&program, 1}, library, options, reporter);
}

}  // namespace hag::cli
