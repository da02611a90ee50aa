// Enough of GoogleTest to run tests/library on a GPU host that has only a compiler.
#pragma once

#include <algorithm>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace testing {

struct Test {
  virtual ~Test() = default;
  virtual void SetUp() {}
  virtual void TestBody() = 0;
};

enum class Outcome { passed, skipped, failed };
inline Outcome outcome = Outcome::passed;

struct Case {
  std::string name;
  std::function<void()> run;
};
inline std::vector<Case> cases;

template <class Fixture>
bool add_case(const char* name) {
  cases.push_back({name, [] {
                     Fixture fixture;
                     Test& test = fixture;
                     test.SetUp();
                     if (outcome == Outcome::passed) test.TestBody();
                   }});
  return true;
}

struct Report {
  Outcome kind;
  const char* file;
  int line;
  const char* what;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): binds looser than the caller's <<.
  void operator=(const std::ostream& message) const {
    outcome = std::max(outcome, kind);
    std::cout << file << ':' << line << ": " << what << ' '
              << static_cast<const std::ostringstream&>(message).str() << '\n';
  }
};

template <class Exception, class Statement>
bool throws(Statement statement) {
  try {
    statement();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

}  // namespace testing

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BARE_CASE(suite, name, base)                                                       \
  struct suite##_##name : base {                                                           \
    void TestBody() override;                                                              \
  };                                                                                       \
  const bool suite##_##name##_added = testing::add_case<suite##_##name>(#suite "." #name); \
  void suite##_##name::TestBody()
#define TEST(suite, name) BARE_CASE(suite, name, testing::Test)
#define TEST_F(suite, name) BARE_CASE(suite, name, suite)

#define BARE_REPORT(kind, what) \
  testing::Report{testing::Outcome::kind, __FILE__, __LINE__, what} = std::ostringstream().flush()
#define GTEST_SKIP() return BARE_REPORT(skipped, "skipped:")
#define EXPECT_TRUE(condition) \
  if (condition) {             \
  } else                       \
    BARE_REPORT(failed, #condition)
#define ASSERT_TRUE(condition) \
  if (condition) {             \
  } else                       \
    return BARE_REPORT(failed, #condition)
#define EXPECT_FALSE(condition) EXPECT_TRUE(!(condition))
#define EXPECT_EQ(a, b) EXPECT_TRUE((a) == (b))
#define ASSERT_EQ(a, b) ASSERT_TRUE((a) == (b))
#define EXPECT_NE(a, b) EXPECT_TRUE((a) != (b))
#define EXPECT_LE(a, b) EXPECT_TRUE((a) <= (b))
#define EXPECT_GT(a, b) EXPECT_TRUE((a) > (b))
#define EXPECT_NEAR(a, b, tolerance) EXPECT_LE(std::abs((a) - (b)), tolerance)
#define EXPECT_THROW(statement, type) EXPECT_TRUE(testing::throws<type>([&] { statement; }))
// NOLINTEND(bugprone-macro-parentheses)
