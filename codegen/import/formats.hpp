// For each format of another tool: whether a file has it, and its reader.
#pragma once

#include "codegen/import/imported.hpp"

namespace hag::codegen {

bool is_hyperagent_cache(const Value& file);
Result<Imported> read_hyperagent_cache(const Value& file, const ReadOptions& options);

bool is_recorder_flow(const Value& file);
Result<Imported> read_recorder_flow(const Value& file, const ReadOptions& options);

bool is_selenium_project(const Value& file);
Result<Imported> read_selenium_project(const Value& file, const ReadOptions& options);

bool is_state_map(const Value& file);
Result<Imported> read_state_map(const Value& file, const ReadOptions& options);

}  // namespace hag::codegen
