// hag gen: turns a recording into a script or a program.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "cli/command.hpp"
#include "cli/scripts.hpp"
#include "codegen/readers.hpp"
#include "codegen/writers.hpp"
#include "runtime/core/files.hpp"
#include "runtime/net/url.hpp"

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
  return usage_error(fmt::format("--to takes {}, not `{}`", fmt::join(names, " or "), *name));
}

Result<codegen::Imported> import_file(const std::string& path, const Arguments& arguments) {
  codegen::ReadOptions options;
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

Result<void> generate(const Arguments& arguments) {
  const std::string& input = arguments.positional[0];
  const std::optional<std::string> output = arguments.last("--output");
  if (std::error_code ignored; output && std::filesystem::equivalent(input, *output, ignored)) {
    return usage_error(fmt::format("{} is the recording itself", *output), {"give -o another name"});
  }
  const codegen::Writer* writer = HAG_TRY(chosen_writer(arguments));
  const codegen::Imported imported = HAG_TRY(import_file(input, arguments));
  for (const std::string& note : imported.notes)
    fmt::print(stderr, "note: {}\n", codegen::comment_text(note));
  const std::string source = HAG_TRY(writer->write(imported.recording));
  if (output) return write_file(*output, source);
  if (std::fwrite(source.data(), 1, source.size(), stdout) == source.size() && std::fflush(stdout) == 0)
    return {};
  return failure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

int generate_and_report(const Arguments& arguments) {
  const Result<void> done = generate(arguments);
  return done ? 0 : report(done.error());
}

}  // namespace

Command gen_command() {
  return {.name = "gen",
          .summary = "Turn a recording into a script or a C++ program",
          .example = "hag gen action-cache.json -o checkout.hag",
          .positional = {"RECORDING", "A HyperAgent action cache"},
          .flags = {{"--to", "hag|cpp", "What to write; by default, what the output's name ends in, or hag"},
                    {"--output,-o", "FILE", "Where to write it, if not to standard output"},
                    {"--url", "URL", "The page to start on"}},
          .run = generate_and_report};
}

}  // namespace hag::cli
