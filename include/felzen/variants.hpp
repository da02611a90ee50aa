// Several results for each image, from options that list several values.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <felzen/merge_tree.hpp>
#include <felzen/parameters.hpp>

namespace felzen {

inline constexpr std::size_t kMaxVariants = 10'000;

struct Variant {
  Options options;
  NamedValues chosen{};  ///< Its value from each list. Empty if there are no lists.
};

using NamedLists = std::vector<std::pair<std::string, std::vector<Value>>>;

/// `with_values` for every combination of the lists' values, the last list changing fastest. Lists
/// for `k` and `min_size` pair up instead, and so must be equally long.
std::vector<Variant> variants_of(const Options& base, const NamedLists& lists, Spelling spelling,
                                 bool markers = false);

/// What sets a variant's files apart, such as ".k500.merge-to10".
std::string suffix_of(const NamedValues& chosen);
/// Takes such a suffix off the end of a name, if it has one.
NamedValues take_suffix(std::string& name);

/// Whether the two differ at most in where the same merge tree is cut.
bool share_a_tree(const Options& a, const Options& b);

/// Image i in variant v has its labels, result and tree at `i * variants.size() + v`.
struct VariantResults {
  std::vector<Result> results;
  std::vector<std::shared_ptr<const Hierarchy>> trees;  ///< Null unless they were asked for.
};

/// Variants that differ only in `k` share the blur and the weights, and cuts share their tree. It
/// changes the segmenter's options.
VariantResults segment_variants(Segmenter& segmenter, std::span<const ImageView> images,
                                std::span<const LabelView> labels,
                                std::span<const Variant> variants, bool with_trees = false,
                                Stream stream = {});

}  // namespace felzen
