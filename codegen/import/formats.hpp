// For each format of another tool: whether a file has it, and its reader.
#pragma once

#include "codegen/import/imported.hpp"

namespace hag::codegen {

bool is_browser_use_history(const Value& file);
Result<Imported> read_browser_use_history(const Value& file, const ReadOptions& options);

bool is_stagehand_cache(const Value& file);
Result<Imported> read_stagehand_cache(const Value& file, const ReadOptions& options);

// The one format that is not JSON.
bool is_playwright_source(std::string_view text);
Result<Imported> read_playwright_source(std::string text, const ReadOptions& options);

bool is_hyperagent_cache(const Value& file);
Result<Imported> read_hyperagent_cache(const Value& file, const ReadOptions& options);

bool is_recorder_flow(const Value& file);
Result<Imported> read_recorder_flow(const Value& file, const ReadOptions& options);

bool is_selenium_project(const Value& file);
Result<Imported> read_selenium_project(const Value& file, const ReadOptions& options);

bool is_state_map(const Value& file);
Result<Imported> read_state_map(const Value& file, const ReadOptions& options);

}  // namespace hag::codegen
