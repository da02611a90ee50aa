// What the micro-benchmarks time: each method, way of merging, feature and stage.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <felzen/options.hpp>

#include "bench/picture.hpp"

namespace felzen::bench {

/// One call, on objects that it keeps from the call before.
using Step = std::function<void()>;

struct Subject {
  std::string name;
  Options defaults;  ///< At which it counts as usual.
  std::function<Step(Picture, const Options&)> prepare;
  bool takes_settings = false;  ///< Whether it is also timed at other options.
};

/// They run on one CPU thread, or with FELZEN_DEVICE=cuda on a GPU.
std::vector<Subject> subjects();

}  // namespace felzen::bench
