// The examples of docs/reference/cpp-library.md. main.cpp gives each a page that shows examples/shop.
#pragma once

#include <hag/hag.hpp>
#include <iostream>

using Example = hag::Result<void>(hag::Page& page);

Example launch_options, remote_browser, tabs, debug_output, steps, readable_steps;
Example ai_steps, extract_products, background_task, record_and_replay;
Example custom_action, own_prompts, own_model, mcp_servers;

// What follows the example's name and the shop's address on the command line.
inline std::vector<std::string> extra_arguments;
