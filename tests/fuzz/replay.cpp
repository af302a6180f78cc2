// Stands in for libFuzzer in other builds: `hag_fuzz --target=NAME FILE...` gives each file to the target.
#include <fstream>
#include <iterator>

#include "tests/fuzz/targets.hpp"

int main(int argc, char** argv) {
  using namespace hag::fuzz;
  LLVMFuzzerInitialize(&argc, &argv);
  for (int index = 2; index < argc; ++index) {
    std::ifstream file(argv[index], std::ios::binary);
    require(file.is_open(), "an input can be read", argv[index]);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    require(chosen_target().run(input), "an input has its target's format", argv[index]);
  }
  return 0;
}
