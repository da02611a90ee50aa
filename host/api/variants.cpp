#include <felzen/variants.hpp>

#include <algorithm>
#include <optional>
#include <ranges>

#include <felzen/memory.hpp>
#include <felzen/methods.hpp>

#include "host/base/text.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen {
namespace {

/// The steps along one list, or along two that pair up.
using Axis = std::vector<NamedValues>;

Axis axis_of(const NamedLists::value_type& list, const NamedLists::value_type* partner,
             Spelling spelling) {
  const auto& [name, values] = list;
  if (partner && partner->second.size() != values.size())
    throw InvalidInput(spelt(spelling, name) + " and " + spelt(spelling, partner->first) +
                       " pair up, so their lists must be equally long");
  Axis axis;
  for (std::size_t i = 0; i < values.size(); ++i) {
    NamedValues step{{name, values[i]}};
    if (partner) step.emplace_back(partner->first, partner->second[i]);
    if (std::ranges::contains(axis, step))
      throw InvalidInput(spelt(spelling, name) + " lists " + to_string(values[i]) + " twice");
    axis.push_back(std::move(step));
  }
  return axis;
}

std::vector<NamedValues> combinations(const NamedLists& lists, Spelling spelling) {
  const auto listed = [&](std::string_view name) -> const NamedLists::value_type* {
    const auto found = std::ranges::find(lists, name, &NamedLists::value_type::first);
    return found != lists.end() && found->second.size() > 1 ? &*found : nullptr;
  };
  std::vector<NamedValues> all(1);
  for (const auto& list : lists) {
    if (list.second.empty())
      throw InvalidInput(spelt(spelling, list.first) + " must have at least one value");
    if (list.second.size() == 1 || (list.first == "min_size" && listed("k"))) continue;
    if (all.size() * list.second.size() > kMaxVariants)
      throw InvalidInput("lists may give at most " + to_text(kMaxVariants) + " results");
    const Axis axis = axis_of(list, list.first == "k" ? listed("min_size") : nullptr, spelling);
    for (const NamedValues& shorter : std::exchange(all, {}))
      for (const NamedValues& step : axis) all.emplace_back(shorter).append_range(step);
  }
  return all;
}

/// Where these options cut their tree. Empty if their labels are no cut of it.
std::optional<Cut> cut_of(const Options& options) {
  if (options.merge_to) return Cut{.regions = u32(options.merge_to)};
  if (const auto* greedy = std::get_if<GreedyMerging>(&options.merge))
    return Cut{.cost = greedy->cost};
  if (!options.merges()) return Cut{.regions = kNone};
  return {};
}

bool differ_in_k_alone(Options a, const Options& b) {
  if (method_info(a.method).scale == "k") a.k = b.k;
  return a == b;
}

class VariantRun {
 public:
  VariantRun(Segmenter& segmenter, std::span<const ImageView> images,
             std::span<const LabelView> labels, std::span<const Variant> variants, Stream stream)
      : segmenter_(segmenter),
        images_(images),
        labels_(labels),
        variants_(variants),
        stream_(stream),
        done_(variants.size()) {
    if (labels.size() != images.size() * variants.size())
      throw InvalidInput("there must be one label array per image and variant");
    outcome_.results.resize(labels.size());
    outcome_.trees.resize(labels.size());
  }

  /// A tree that was not asked for is grown only where several cuts repay it.
  void cut_trees(bool keep) {
    std::vector<bool> seen(variants_.size());
    for (std::size_t first = 0; first < variants_.size(); ++first) {
      if (seen[first]) continue;
      const std::vector<std::size_t> group = alike(first, share_a_tree);
      for (const std::size_t v : group) seen[v] = true;
      const auto merges = [&](std::size_t v) { return options(v).merges() && cut_of(options(v)); };
      if (!keep && std::ranges::count_if(group, merges) < 2) continue;
      segmenter_.set_options(options(first));
      for (std::size_t image = 0; image < images_.size(); ++image) cut_tree(image, group, keep);
      for (const std::size_t v : group) done_[v] = cut_of(options(v)).has_value();
    }
  }

  VariantResults finish() && {
    for (std::size_t first = 0; first < variants_.size(); ++first)
      if (!done_[first]) segment_at_scales(alike(first, differ_in_k_alone));
    return std::move(outcome_);
  }

 private:
  const Options& options(std::size_t variant) const { return variants_[variant].options; }

  std::vector<std::size_t> alike(std::size_t first, const auto& are_alike) const {
    std::vector<std::size_t> group;
    for (std::size_t v = first; v < variants_.size(); ++v)
      if (!done_[v] && are_alike(options(first), options(v))) group.push_back(v);
    return group;
  }

  void cut_tree(std::size_t image, std::span<const std::size_t> group, bool keep) {
    std::shared_ptr<const Hierarchy> tree;
    try {
      tree = std::make_shared<Hierarchy>(segmenter_.merge_tree(images_[image], stream_));
    } catch (const InvalidInput& error) {
      if (images_.size() == 1) throw;
      throw InvalidInput("image " + to_text(image) + ": " + error.what());
    }
    for (const std::size_t v : group) {
      const std::size_t place = image * variants_.size() + v;
      if (keep) outcome_.trees[place] = tree;
      const std::optional<Cut> cut = cut_of(options(v));
      if (!cut) continue;
      validate(images_[image], labels_[place]);
      outcome_.results[place] = write_cut(*tree, *cut, labels_[place]);
      if (!options(v).merges()) outcome_.results[place].warning = tree->warning;
    }
  }

  Result write_cut(const Hierarchy& tree, Cut cut, const LabelView& labels) {
    if (labels.memory == Memory::host) return tree.cut(cut, labels);
    const Segmentation on_host = tree.cut(cut);
    if (segmenter_.device() == Device::cpu())
      throw InvalidInput("labels: in GPU memory, but the device is the CPU");
    if (!queue_) queue_.emplace(segmenter_.device());
    queue_->copy(labels.data, on_host.labels.data(), on_host.labels.size() * sizeof(i32), stream_);
    return static_cast<const Result&>(on_host);
  }

  void segment_at_scales(std::span<const std::size_t> group) {
    std::vector<float> scales;
    std::vector<std::size_t> places;
    std::vector<LabelView> labels;
    for (const std::size_t v : group) {
      scales.push_back(options(v).k);
      done_[v] = true;
    }
    for (std::size_t image = 0; image < images_.size(); ++image)
      for (const std::size_t v : group)
        labels.push_back(labels_[places.emplace_back(image * variants_.size() + v)]);
    if (segmenter_.options() != options(group[0])) segmenter_.set_options(options(group[0]));
    for (const auto& [place, result] :
         std::views::zip(places, segmenter_.segment(images_, labels, scales, stream_)))
      outcome_.results[place] = result;
  }

  Segmenter& segmenter_;
  std::span<const ImageView> images_;
  std::span<const LabelView> labels_;
  std::span<const Variant> variants_;
  Stream stream_;
  std::vector<bool> done_;
  std::optional<DeviceQueue> queue_;
  VariantResults outcome_;
};

}  // namespace

std::vector<Variant> variants_of(const Options& base, const NamedLists& lists, Spelling spelling,
                                 bool markers) {
  std::vector<Variant> variants;
  for (NamedValues& chosen : combinations(lists, spelling)) {
    NamedValues values = chosen;
    for (const auto& [name, list] : lists)
      if (list.size() == 1) values.emplace_back(name, list[0]);
    variants.push_back({with_values(base, values, spelling, markers), std::move(chosen)});
  }
  return variants;
}

std::string suffix_of(const NamedValues& chosen) {
  std::string suffix;
  for (const auto& [name, value] : chosen)
    suffix += '.' + spelt(Spelling::flags, name).substr(2) + to_string(value);
  return suffix;
}

NamedValues take_suffix(std::string& name) {
  NamedValues values;
  for (std::size_t dot = name.size();
       dot > 0 && (dot = name.rfind('.', dot - 1)) != std::string::npos;) {
    const std::size_t digits = name.find_first_of("0123456789", dot);
    if (digits == std::string::npos) break;
    const std::size_t start = digits - (name[digits - 1] == '-');
    std::string parameter = name.substr(dot + 1, start - dot - 1);
    if (parameter.empty()) continue;  // A decimal point.
    std::ranges::replace(parameter, '-', '_');
    double number = 0;
    const char* const end = name.data() + name.size();
    const auto knows = [&](const MethodInfo& method) { return method.find(parameter) != nullptr; };
    if (std::from_chars(&name[start], end, number).ptr != end ||
        std::ranges::none_of(methods(), knows))
      break;
    values.emplace(values.begin(), parameter, number);
    name.resize(dot);
  }
  return values;
}

bool share_a_tree(const Options& a, const Options& b) {
  return merging::for_whole_tree(a) == merging::for_whole_tree(b);
}

VariantResults segment_variants(Segmenter& segmenter, std::span<const ImageView> images,
                                std::span<const LabelView> labels,
                                std::span<const Variant> variants, bool with_trees, Stream stream) {
  if (variants.size() > 1)
    for (const Variant& variant : variants) variant.options.validate();
  VariantRun run(segmenter, images, labels, variants, stream);
  if (with_trees || variants.size() > 1) run.cut_trees(with_trees);
  return std::move(run).finish();
}

}  // namespace felzen
