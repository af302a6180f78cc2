// Which model the settings name, and which key may go where.
#pragma once

#include <hag/model.hpp>
#include "cli/settings/choices.hpp"

namespace hag::cli {

// `secrets` is told every key in the settings and the environment, whether it is used or not.
llm::ModelSettings choose_model(const Choices& choices, const Secrets& secrets);

}  // namespace hag::cli
