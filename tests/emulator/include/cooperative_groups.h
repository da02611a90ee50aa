#pragma once

#include "tests/emulator/device_code.hpp"

namespace cooperative_groups {

struct grid_group {
  static void sync() { emulator::wait_for(emulator::Wait::grid); }
};
inline grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
