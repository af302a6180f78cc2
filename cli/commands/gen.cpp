// hag gen: turns a recording into a script, and either into a program or a test.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <hag/text.hpp>

#include "cli/playback/playback.hpp"
#include "cli/playback/verification.hpp"
#include "cli/scripts/scripts.hpp"
#include "codegen/lock/lock.hpp"
#include "codegen/writers.hpp"
#include "interpreter/eval/stack.hpp"
#include "interpreter/export/script_recording.hpp"
#include "interpreter/lock/recorded_script.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

Result<const codegen::Writer*> chosen_writer(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.last("--to");
  const std::string output = arguments.last("--output").value_or("");
  std::vector<std::string_view> names;
  for (const codegen::Writer& writer : codegen::writers()) {
    if (name ? *name == writer.name : output.ends_with(writer.extension)) return &writer;
    names.push_back(writer.name);
  }
  if (!name) return &codegen::writers().front();
  return usage_error(fmt::format("--to takes one of {}, not `{}`", fmt::join(names, ", "), *name));
}

// Flags that would have no effect are refused.
Result<void> check_gen_flags(const Arguments& arguments, const codegen::Writer& writer) {
  const std::string& input = arguments.positional[0];
  const std::optional<std::string> output = arguments.last("--output");
  if (std::error_code ignored; output && std::filesystem::equivalent(input, *output, ignored))
    return usage_error(fmt::format("{} is the recording itself", *output), {"give -o another name"});
  for (const Flag& flag : playback_flags()) {
    const std::string name = flag.names.substr(0, flag.names.find(','));
    if (arguments.has(name) && !arguments.has("--verify") && name != "--config" && name != "--quiet")
      return usage_error(name + " has no effect without --verify");
  }
  if (!is_script_name(input)) return {};
  if (writer.name == "hag")
    return usage_error(input + " is a script already", {"give --to cpp, --to catch2 or --to playwright"});
  for (const std::string name : {"--verify", "--url", "--task", "--path"}) {
    if (arguments.has(name))
      return usage_error(fmt::format("{} is for recordings, and {} is a script", name, input));
  }
  return {};
}

// People edit a script once it is made, and its lock may have been paid for.
Result<void> keep_earlier_script(const codegen::Imported& imported, const std::filesystem::path& script) {
  std::error_code ignored;
  if (!is_script_name(script) || !is_regular_file(script, ignored)) return {};
  std::string earlier = HAG_TRY(read_file(script));
  if (earlier.empty() || earlier == HAG_TRY(interpreter::script_text(imported.recording, script))) return {};
  // It may have been made before a field was known to take a password.
  for (const auto& [name, value] : imported.secrets)
    earlier = HAG_TRY(replace(earlier, quote(value), quote("***")));
  const std::string copy = script.string() + ".bak";
  HAG_TRY(write_file(copy, earlier));
  if (const std::filesystem::path lock = codegen::lock_path(script); is_regular_file(lock, ignored))
    HAG_TRY(write_file(lock.string() + ".bak", HAG_TRY(read_file(lock))));
  interpreter::write_error_output(grammar::printable("note: the earlier script is now " + copy) + "\n");
  return {};
}

Result<void> write_result(const codegen::Imported& imported, const codegen::Writer& writer,
                          const Arguments& arguments) {
  const std::optional<std::string> output = arguments.last("--output");
  const ir::Recording& recording = imported.recording;
  if (output && writer.name == "hag") {
    HAG_TRY(keep_earlier_script(imported, *output));
    return interpreter::save_script(recording, *output);
  }
  const std::string name = std::filesystem::path(output.value_or(arguments.positional[0])).stem();
  const std::string source = HAG_TRY(writer.write(recording, name));
  if (output) return write_file(*output, source);
  if (std::fwrite(source.data(), 1, source.size(), stdout) == source.size() && std::fflush(stdout) == 0)
    return {};
  return failure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

// Gives the exit status of what has been reported already.
Result<int> generate(const Arguments& arguments) {
  const codegen::Writer& writer = *HAG_TRY(chosen_writer(arguments));
  HAG_TRY(check_gen_flags(arguments, writer));
  codegen::Imported imported;
  if (is_script_name(arguments.positional[0])) {
    const std::vector<Batch>* batches = load_scripts(arguments);
    if (batches == nullptr) return static_cast<int>(ErrorKind::usage);
    imported = interpreter::recording_of(batches->front().programs.front(), batches->front().library,
                                         !writer.links_hag);
  } else {
    imported = HAG_TRY(import_recording(arguments));
  }
  if (arguments.has("--verify") && writer.name == "hag" &&
      !is_script_name(arguments.last("--output").value_or("")))
    imported.notes.emplace_back("the script will not heal: its fingerprints need a lock, and so -o NAME.hag");
  if (!arguments.has("--quiet")) print_notes(imported);

  int status = 0;
  if (arguments.has("--verify")) {
    // What the target would refuse is known before the site is touched.
    HAG_TRY(writer.write(imported.recording));
    status = HAG_TRY(verify(imported, arguments));
    if (status > static_cast<int>(ErrorKind::failure)) return status;
  }
  HAG_TRY(write_result(imported, writer, arguments));
  return status;
}

int generate_and_report(const Arguments& arguments) {
  Result<int> status;
  // A script's expressions may be nested deeper than the first thread's stack allows.
  const Result<void> ran =
      interpreter::run_on_threads(1, [&](int /*thread*/) { status = generate(arguments); });
  if (!ran) return report(ran.error());
  return status ? *status : report(status.error());
}

}  // namespace

Command gen_command() {
  std::vector<Flag> flags = {
      {"--to", "hag|cpp|catch2|playwright",
       "What to write; by default, what the output's name ends in, or hag"},
      {"--output,-o", "FILE", "Where to write it, if not to standard output"},
      {"--verify", "", "Run it once in a browser, for lasting locators and fingerprints"}};
  std::ranges::move(reading_flags(), std::back_inserter(flags));
  std::ranges::move(playback_flags(), std::back_inserter(flags));
  return {.name = "gen",
          .summary = "Turn a recording into a script, a C++ program or a Playwright test",
          .example = "hag gen recording.json --verify -o checkout.hag",
          .positional = {"RECORDING", "A recording, or a .hag script"},
          .flags = std::move(flags),
          .run = generate_and_report};
}

}  // namespace hag::cli
