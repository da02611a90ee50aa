#include <exception>

#include "tests/support/bare/gtest/gtest.h"

int main() {
  int counts[3] = {};
  for (const testing::Case& test : testing::cases) {
    testing::outcome = testing::Outcome::passed;
    try {
      test.run();
    } catch (const std::exception& error) {
      BARE_REPORT(failed, error.what());
    }
    constexpr const char* kNames[] = {"ok", "skipped", "FAILED"};
    std::cout << kNames[int(testing::outcome)] << ' ' << test.name << '\n';
    ++counts[int(testing::outcome)];
  }
  std::cout << counts[0] << " passed, " << counts[2] << " failed, " << counts[1] << " skipped\n";
  return counts[2] != 0;
}
