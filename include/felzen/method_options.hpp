// Each method with its parameters. `method_info` gives their bounds, and docs/methods.md more.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

namespace felzen {

/// Felzenszwalb-Huttenlocher on the pixel grid. It and its two variants take `k`, `min_size` and
/// `connectivity` from `Options`.
struct Fh {
  static constexpr std::string_view kName = "fh";
  bool operator==(const Fh&) const = default;
};

/// FH on each pixel's 10 nearest neighbours in position and colour.
struct FhKnn {
  static constexpr std::string_view kName = "fh-knn";
  double spatial_scale = 1;      ///< The colour levels that one pixel's width counts as.
  bool split_connected = false;  ///< Each connected piece of a segment gets its own label.
  bool operator==(const FhKnn&) const = default;
};

/// FH on each channel alone, intersected.
struct FhChannels {
  static constexpr std::string_view kName = "fh-channels";
  bool operator==(const FhChannels&) const = default;
};

/// Compact superpixels of similar size.
struct Slic {
  static constexpr std::string_view kName = "slic";
  enum class ColourSpace { lab, rgb };
  int segments = 1024;      ///< About how many to make.
  double compactness = 10;  ///< Higher gives squarer shapes.
  int iterations = 10;
  ColourSpace colour_space = ColourSpace::lab;
  bool connected = true;  ///< Otherwise each cluster has one label, however many pieces it has.
  /// Pieces below this share of the mean size join a neighbour. Without it the share is a quarter,
  /// and each cluster keeps its largest piece.
  std::optional<double> min_size_factor{};
  bool operator==(const Slic&) const = default;
};

/// The normalized cut of superpixels. A build without Spectra and Eigen refuses it.
struct Ncut {
  static constexpr std::string_view kName = "ncut";
  int clusters = 8;     ///< How many parts to cut the image into.
  int segments = 1024;  ///< About how many superpixels to start from.
  std::uint32_t seed = 0;
  bool operator==(const Ncut&) const = default;
};

/// An ant-colony partition of superpixels.
struct Ants {
  static constexpr std::string_view kName = "ants";
  enum class Mode { multilevel, flat };
  enum class Choice { sample, likeliest };
  double tau = 0.4;  ///< In `multilevel`, regions at least this unlike stay apart.
  Mode mode = Mode::multilevel;
  bool ants = true;                ///< Otherwise the most alike neighbours merge.
  Choice choice = Choice::sample;  ///< How an ant picks its next link.
  int segments = 1024;             ///< About how many superpixels to start from.
  std::uint32_t seed = 0;
  bool operator==(const Ants&) const = default;
};

/// Whether a label stands for one connected region of a class, or for the whole class.
enum class LabelBy { region, whole_class };

/// Fuzzy c-means on grey levels, after a filter over 3x3 pixels.
struct Fcm {
  static constexpr std::string_view kName = "fcm";
  int clusters = 4;
  double fuzziness = 2;  ///< The exponent m.
  LabelBy label_by = LabelBy::region;
  double grey_spread = 6;  ///< Higher smooths more across differences in grey.
  bool operator==(const Fcm&) const = default;
};

/// Fuzzy c-means after a non-local filter, which keeps thin lines.
struct Nlfcm {
  static constexpr std::string_view kName = "nlfcm";
  int clusters = 4;
  double fuzziness = 2;  ///< The exponent m.
  LabelBy label_by = LabelBy::region;
  bool operator==(const Nlfcm&) const = default;
};

/// Entropy-rate superpixels. It takes `connectivity` from `Options`.
struct Ers {
  static constexpr std::string_view kName = "ers";
  int segments = 400;          ///< Exactly how many to make.
  double balance = 0.5;        ///< Higher gives more equal sizes.
  double colour_sigma = 2.75;  ///< The difference up to which neighbours are alike.
  double symmetry = 0;         ///< The weight of local mirror symmetry.
  int prefilter = 0;           ///< Levels of a Gaussian pyramid to smooth by first.
  bool operator==(const Ers&) const = default;
};

using AnyMethod = std::variant<Fh, FhKnn, FhChannels, Slic, Ncut, Ants, Fcm, Nlfcm, Ers>;

/// What the command and Python call a method or a way of merging.
template <class... Kinds>
constexpr std::string_view name_of(const std::variant<Kinds...>& chosen) {
  constexpr std::string_view kNames[] = {Kinds::kName...};
  return kNames[chosen.index()];
}

}  // namespace felzen
