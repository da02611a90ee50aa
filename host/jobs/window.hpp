#pragma once

#include <felzen/options.hpp>

#include "host/io/module.hpp"
#include "host/media/media.hpp"

namespace felzen::jobs {

inline std::unique_ptr<media::Window> open_window(const Options& initial) {
  return static_cast<media::WindowModule*>(
             io::module_symbol("libfelzen_window.so", "felzen_window_module"))
      ->open({initial.k, initial.sigma});
}

}  // namespace felzen::jobs
