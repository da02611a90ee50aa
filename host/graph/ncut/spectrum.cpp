// The only file that includes Eigen, which is slow to compile.
#include "host/graph/ncut/spectrum.hpp"

#include <felzen/error.hpp>

#ifdef FELZEN_SPECTRA
#include <Spectra/SymEigsSolver.h>

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#endif

namespace felzen::ncut {

#ifdef FELZEN_SPECTRA
namespace {

constexpr double kShift = 1e-10;
constexpr int kMostRestarts = 60;

// The inverse of the shifted Laplacian, whose largest eigenvalues stand far apart where the
// smallest of the Laplacian crowd together. Each component has a known eigenvector for 0. Lanczos
// iteration would find only one of those, so they are projected out.
class DeflatedInverse {
 public:
  using Scalar = double;

  DeflatedInverse(const features::WeightedGraph& graph, const features::Partition& pieces)
      : pieces_(pieces), null_(graph.nodes()) {
    const auto size = int(graph.nodes());
    std::vector<double> volumes(pieces.parts);
    std::vector<Eigen::Triplet<double>> entries;
    for (int node = 0; node < size; ++node) {
      const bool linked = graph.degree(node) > 0;
      null_[node] = linked ? graph.degree(node) : 1;
      volumes[pieces.part_of[node]] += null_[node];
      entries.emplace_back(node, node, double(linked) + kShift);
    }
    for (const features::Link& link : graph.links())
      entries.emplace_back(std::max(link.a, link.b), std::min(link.a, link.b),
                           -link.weight / std::sqrt(null_[link.a] * null_[link.b]));
    for (int node = 0; node < size; ++node)
      null_[node] = std::sqrt(null_[node] / volumes[pieces.part_of[node]]);
    Eigen::SparseMatrix<double> lower(size, size);
    lower.setFromTriplets(entries.begin(), entries.end());
    factors_.compute(lower);
  }

  Eigen::Index rows() const { return Eigen::Index(null_.size()); }
  Eigen::Index cols() const { return rows(); }

  void perform_op(const double* in, double* out) const {
    Eigen::VectorXd vector = Eigen::Map<const Eigen::VectorXd>(in, rows());
    deflate(vector.data());
    Eigen::Map<Eigen::VectorXd>(out, rows()) = factors_.solve(vector);
    deflate(out);
    // Below all others, which are at least 1/2. At 0, a graph whose others are all equal would
    // start Spectra on an eigenvector, from which it cannot go on.
    constexpr double kNullEigenvalue = 0.25;
    for (Eigen::Index i = 0; i < rows(); ++i) out[i] += kNullEigenvalue * (in[i] - vector[i]);
  }

  Spectrum null_space() const {
    Spectrum spectrum{std::vector<double>(pieces_.parts),
                      {pieces_.parts, std::vector<double>(null_.size())}};
    for (std::size_t i = 0; i < null_.size(); ++i)
      spectrum.vectors[pieces_.part_of[i]][i] = null_[i];
    return spectrum;
  }

 private:
  void deflate(double* vector) const {
    std::vector<double> along(pieces_.parts);
    for (std::size_t i = 0; i < null_.size(); ++i)
      along[pieces_.part_of[i]] += null_[i] * vector[i];
    for (std::size_t i = 0; i < null_.size(); ++i)
      vector[i] -= null_[i] * along[pieces_.part_of[i]];
  }

  const features::Partition& pieces_;
  std::vector<double> null_;  ///< Each node's entry in its component's eigenvector.
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
};

}  // namespace

const char* lack_of_eigensolver() { return nullptr; }

Spectrum smallest_eigenpairs(const features::WeightedGraph& graph,
                             const features::Partition& pieces, u32 count) {
  DeflatedInverse inverse(graph, pieces);
  const Eigen::Index wanted = count - pieces.parts;
  Spectra::SymEigsSolver<DeflatedInverse> solver(inverse, wanted,
                                                 std::min(inverse.rows(), 2 * wanted + 12));
  // Only eigenvalues that are nearly equal hold it up, and any mix of their vectors serves as well.
  for (const double tolerance : {1e-8, 1e-4, 1e-1}) {
    solver.init();  // From a fixed vector.
    solver.compute(Spectra::SortRule::LargestAlge, kMostRestarts, tolerance);
    if (solver.info() == Spectra::CompInfo::Successful) break;
  }
  if (solver.info() != Spectra::CompInfo::Successful)
    throw Error("the eigensolver of ncut did not converge; try another number of clusters");
  const Eigen::VectorXd values = solver.eigenvalues();
  const Eigen::MatrixXd vectors = solver.eigenvectors();
  Spectrum spectrum = inverse.null_space();
  for (Eigen::Index i = 0; i < wanted; ++i) {
    spectrum.values.push_back(1 / values[i] - kShift);
    spectrum.vectors.emplace_back(&vectors(0, i), &vectors(0, i) + vectors.rows());
  }
  return spectrum;
}

#else

const char* lack_of_eigensolver() {
  return "the method ncut needs Spectra and Eigen, and felzen was built without them: install "
         "libspectra-dev and libeigen3-dev and build again, or use the method ants";
}

Spectrum smallest_eigenpairs(const features::WeightedGraph& /*graph*/,
                             const features::Partition& /*pieces*/, u32 /*count*/) {
  throw InvalidInput(lack_of_eigensolver());
}

#endif

}  // namespace felzen::ncut
