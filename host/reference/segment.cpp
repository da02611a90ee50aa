// Algorithm 1 of Felzenszwalb and Huttenlocher, "Efficient graph-based image segmentation" (2004),
// and the removal of small components that their program adds.
#include <algorithm>
#include <numeric>

#include <felzen/reference.hpp>

namespace felzen::reference {
namespace {

class Components {
 public:
  explicit Components(int nodes) : parent_(nodes), size_(nodes, 1), internal_(nodes, 0) {
    std::ranges::iota(parent_, 0);
  }

  int find(int node) const {
    while (parent_[node] != node) node = parent_[node];
    return node;
  }
  int size(int component) const { return size_[component]; }
  /// Int(C) + tau(C) in the paper.
  float threshold(int component, float k) const {
    return internal_[component] + k / float(size_[component]);
  }

  void join(int a, int b, float weight) {
    if (size_[a] < size_[b]) std::swap(a, b);
    parent_[b] = a;
    size_[a] += size_[b];
    internal_[a] = weight;  // No earlier edge was heavier.
  }

 private:
  std::vector<int> parent_;
  std::vector<int> size_;
  std::vector<float> internal_;
};

Components merge(int nodes, std::vector<WeightedEdge> edges, float k, int min_size) {
  std::ranges::stable_sort(edges, {}, &WeightedEdge::weight);
  Components components(nodes);
  for (const WeightedEdge& edge : edges) {
    const int a = components.find(edge.a);
    const int b = components.find(edge.b);
    if (a != b && edge.weight <= std::min(components.threshold(a, k), components.threshold(b, k)))
      components.join(a, b, edge.weight);
  }
  for (const WeightedEdge& edge : edges) {
    const int a = components.find(edge.a);
    const int b = components.find(edge.b);
    if (a != b && std::min(components.size(a), components.size(b)) < min_size)
      components.join(a, b, edge.weight);
  }
  return components;
}

// Numbers components in the order in which they first appear.
template <class Masked>
std::vector<std::int32_t> number(const Components& components, int nodes, int next, Masked masked) {
  std::vector<std::int32_t> labels(nodes, kMaskedLabel);
  for (int node = 0; node < nodes; ++node) {
    if (masked(node)) continue;
    std::int32_t& label = labels[components.find(node)];
    if (label == kMaskedLabel) label = next++;
    labels[node] = label;
  }
  return labels;
}

}  // namespace

std::vector<std::int32_t> segment(const GraphView& graph, const Options& options) {
  return number(
      merge(graph.nodes, {graph.edges.begin(), graph.edges.end()}, options.k, options.min_size),
      graph.nodes, options.start_label, [](int) { return false; });
}

std::vector<std::int32_t> segment(const ImageView& image, ValueRange range,
                                  const Options& options) {
  // scikit-image compares strictly, so at k = 0 it joins nothing, as a negative k does.
  const float k = options.convention == Convention::scikit_image && options.k == 0 ? -1 : options.k;
  const int pixels = int(image.pixels());
  return number(
      merge(pixels, edges(image, range, options), k, options.min_size), pixels, options.start_label,
      [&](int pixel) { return is_masked(image, pixel % image.width, pixel / image.width); });
}

}  // namespace felzen::reference
