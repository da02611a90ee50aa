// The structs of options, and the tables through which interfaces set them by name.
#include <felzen/methods.hpp>
#include <felzen/presets.hpp>

#include "tests/support/device.hpp"

namespace felzen::test {
namespace {

// A misspelt, foreign or mistyped parameter does not compile.
template <class Own>
constexpr bool kTakesSegments = requires { Own{.segments = 400}; };
template <class Own>
constexpr bool kTakesMisspeltSegments = requires { Own{.segmnets = 400}; };
template <class Own>
constexpr bool kTakesCost = requires { Own{.cost = 2}; };
static_assert(kTakesSegments<Slic> && kTakesSegments<Ers>);
static_assert(!kTakesMisspeltSegments<Slic>);
static_assert(!kTakesSegments<Fcm> && !kTakesSegments<Options>);
static_assert(kTakesCost<GreedyMerging> && !kTakesCost<DistanceMerging>);
static_assert(!std::is_convertible_v<const char*, AnyMethod>);
static_assert(!std::is_convertible_v<GreedyMerging, AnyMethod>);
static_assert(!std::is_convertible_v<Ants::Mode, Slic::ColourSpace>);

struct AnyField {
  template <class T>
    requires(!std::is_class_v<T>)
  operator T() const;
};

template <class Struct, class... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; })
    return count_fields<Struct, Fields..., AnyField>();
  else
    return sizeof...(Fields);
}

/// Allowed, and not the default.
Value other_value(const ParameterInfo& parameter) {
  for (const std::string& word : parameter.words)
    if (Value(word) != parameter.default_value) return word;
  return parameter.default_value == Value(parameter.least) ? parameter.greatest : parameter.least;
}

/// Each row reaches a field of its own, and with that every field has a row.
void expect_a_row_per_field(const Options& usual, const auto& any,
                            std::span<const ParameterInfo> table) {
  EXPECT_EQ(table.size(), std::visit([]<class T>(const T&) { return count_fields<T>(); }, any))
      << name_of(any);
  for (const ParameterInfo& row : table) {
    const Options changed = with_values(usual, {{row.name, other_value(row)}}, Spelling::flags);
    EXPECT_NE(changed, usual) << row.name;
    for (const ParameterInfo& seen : table)
      EXPECT_EQ(seen.get(changed), &seen == &row ? other_value(row) : seen.default_value)
          << row.name << ' ' << seen.name;
  }
}

std::string refusal_of(const NamedValues& values, Spelling spelling = Spelling::keywords) {
  return refusal([&] { with_values({}, values, spelling); });
}

TEST(Options, EveryFieldHasItsOwnRow) {
  for (const MethodInfo& method : methods())
    expect_a_row_per_field({.method = method.defaults}, method.defaults, method.parameters);
  for (const MergingInfo& way : ways_of_merging())
    expect_a_row_per_field({.merge = way.defaults}, way.defaults, way.parameters);
}

TEST(Options, NamesGiveWhatStructsGive) {
  const NamedValues values = {{"merge_similarity", 0.5}, {"colour_space", "rgb"},
                              {"connected", "off"},      {"sigma", 0.1},
                              {"merge", "msrm"},         {"method", "slic"}};
  const Options typed{.sigma = 0.1f,
                      .method = Slic{.colour_space = Slic::ColourSpace::rgb, .connected = false},
                      .merge = MsrmMerging{.similarity = 0.5}};
  EXPECT_EQ(with_values({}, values, Spelling::flags), typed);
}

TEST(Options, FieldsOutOfBoundsAreNamed) {
  const std::pair<Options, const char*> cases[] = {
      {{.connectivity = 6}, "connectivity must be 4 or 8, not 6"},
      {{.method = Slic{.segments = 0}},
       "segments must be a whole number from 1 to 1000000000, not 0"},
      {{.method = Slic{.min_size_factor = -1}},
       "min_size_factor must be auto or a number from 0 to 1000, not -1"},
      {{.method = Ants{.mode = Ants::Mode{7}}}, "mode must be one of multilevel, flat, not 7"},
      {{.merge = GreedyMerging{-0.5}},
       "merge_cost must be a number from 0 to 1000000000, not -0.5"},
      {{.merge_to = -1}, "merge_to must be a whole number from 0 to 1000000000, not -1"}};
  for (const auto& bad : cases) EXPECT_EQ(refusal([&] { bad.first.validate(); }), bad.second);
}

TEST(Options, BadValuesAreNamed) {
  EXPECT_EQ(refusal_of({{"colour", 1.}}), "the method fh has no parameter colour");
  EXPECT_EQ(refusal_of({{"k", ""}}), "k must be a number from 0 up, not ''");
  EXPECT_EQ(refusal_of({{"k", 1e300}}), "k must be a number from 0 up, not inf");
  EXPECT_TRUE(contains(refusal_of({{"min_size", 1e10}}), "min_size must be a whole number"));
  EXPECT_EQ(refusal_of({{"merge", 1.}}),
            "merge must be one of none, distance, msrm, greedy, not 1");
  EXPECT_EQ(refusal_of({{"merge", "msrm"}, {"merge_similarity", "high"}}),
            "merge_similarity must be auto or a number from 0 to 2, not 'high'");
}

TEST(Options, AParameterOfAnotherWayOfMergingIsRefusedUnlessAtItsDefault) {
  EXPECT_EQ(refusal_of({{"merge_alpha", 2.}}), "merge_alpha needs merge distance");
  EXPECT_EQ(refusal_of({{"merge_similarity", 1.}}), "merge_similarity needs merge msrm");
  EXPECT_EQ(refusal_of({{"merge", "greedy"}, {"merge_descriptor", "diff"}}),
            "merge_descriptor needs merge msrm");
  EXPECT_EQ(refusal_of({{"merge_cost", 2.}, {"merge_to", 3.}}),
            "merge_cost has no effect with merge_to");
  EXPECT_EQ(refusal_of({{"merge_alpha", 1.}}), "(accepted)");
}

TEST(Options, OnlyAFlagCountsAtItsDefault) {
  const NamedValues values = {{"method", "slic"}, {"k", 300.}};
  EXPECT_EQ(refusal_of(values, Spelling::keywords), "(accepted)");
  EXPECT_TRUE(contains(refusal_of(values, Spelling::flags), "--k has no effect"));
}

TEST(Options, PresetsYieldToChanges) {
  const auto grains = [](const NamedValues& values, bool markers = false) {
    return with_values(preset("grains"), values, Spelling::flags, markers);
  };
  EXPECT_EQ(grains({{"method", "ers"}, {"merge", "msrm"}}), preset("grains"));
  EXPECT_EQ(grains({{"method", "slic"}}).method, AnyMethod(Slic{}));
  EXPECT_EQ(grains({{"merge_to", 2.}}).merge, AnyMerging(MsrmMerging{}));
  EXPECT_EQ(grains({}, true).merge, AnyMerging(MsrmMerging{}));
  EXPECT_FALSE(grains({{"merge", "none"}}).merges());
  EXPECT_EQ(with_values(preset("objects"), {}, Spelling::flags, true).merge,
            AnyMerging(MsrmMerging{}));
  EXPECT_TRUE(contains(refusal([] { preset("rocks"); }), "objects, grains"));
}

TEST(Options, AMethodIsListedExactlyIfItIsAccepted) {
  const bool listed = std::ranges::count(methods(), "ncut", &MethodInfo::name);
  const char* const expected = listed ? "(accepted)" : "install libspectra-dev";
  EXPECT_TRUE(contains(refusal([] { Options{.method = Ncut{}}.validate(); }), expected));
  EXPECT_TRUE(contains(refusal_of({{"method", "ncut"}}), expected));
  EXPECT_EQ(contains(refusal_of({{"method", "best"}}), "ncut"), listed);
}

}  // namespace
}  // namespace felzen::test
