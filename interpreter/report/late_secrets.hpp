// Masks a test that has ended against the secrets that later tests came to know.
#pragma once

#include <hag/secrets.hpp>

#include "interpreter/report/model.hpp"

namespace hag::report {

// `files` are the report's, by name. Pictures cannot be masked, so those of a page that showed a secret go.
void mask_again(Test& test, std::map<std::string, std::string>& files, const Secrets& secrets);

// Likewise for the text and the picture that a failure has left in `folder`. Gives whether the picture went.
bool mask_failure_again(const std::filesystem::path& folder, const Secrets& secrets);

}  // namespace hag::report
