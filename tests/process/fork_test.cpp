#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>

#include <felzen/segmenter.hpp>

#include "tests/support/inputs.hpp"

namespace felzen::test {
namespace {

TEST(Fork, AWarmCpuSegmenterWorksInTheChild) {
  const Picture picture = photograph(500, 400, 1);
  std::optional<Segmenter> segmenter(std::in_place, Options{}, Placement{Device::cpu(), 3});
  const Labels expected = segmenter->segment(picture.view()).labels;
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    const bool same = segmenter->segment(picture.view()).labels == expected;
    segmenter.reset();
    _exit(same ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace felzen::test
