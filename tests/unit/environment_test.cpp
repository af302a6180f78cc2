// The environment that the daemon takes from each caller.
#include "runtime/core/environment.hpp"

#include <cstdlib>

#include "tests/unit/catch.hpp"

namespace hag {

TEST_CASE("an adopted environment replaces the process's for hag, and leaves that untouched") {
  const Environment own = current_environment();
  adopt_environment({"CALLER=a=b", "EMPTY="});
  const std::vector found = {find_environment_variable("CALLER"), find_environment_variable("EMPTY"),
                             find_environment_variable("PATH")};
  adopt_environment(own);

  CHECK(found == std::vector<std::optional<std::string>>{"a=b", "", std::nullopt});
  CHECK(std::getenv("CALLER") == nullptr);  // NOLINT(concurrency-mt-unsafe)
  CHECK(std::getenv("PATH") != nullptr);    // NOLINT(concurrency-mt-unsafe)
}

}  // namespace hag
