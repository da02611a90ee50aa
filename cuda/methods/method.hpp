#pragma once

#include <memory>

#include <felzen/methods.hpp>

#include "cuda/fh/engine.hpp"

namespace felzen {

/// Turns images into labels, numbered by first appearance from `Options::start_label`, with
/// `kMaskedLabel` where they are masked. An instance owns its workspace.
class Method {
 public:
  virtual ~Method() = default;
  /// `job.scales` has several values only for a method whose scale is k.
  virtual void run(const ImageJob& job, const Options& options) = 0;
};

struct MethodEntry {
  MethodInfo info;
  std::unique_ptr<Method> (*make)(MethodContext context);
};

/// A parameter that is one of `words`, by default the first.
inline ParameterInfo one_of(const char* name, const char* help, std::vector<std::string> words) {
  return {.name = name, .help = help, .default_value = words[0], .words = std::move(words)};
}

template <class Type>
std::unique_ptr<Method> make_instance(MethodContext context) {
  return std::make_unique<Type>(context);
}

}  // namespace felzen
