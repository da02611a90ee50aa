// The part of CUDA that felzen uses, on the CPU, so that kernels and the code that launches them
// run in tests without a GPU. It says nothing about speed or weak memory ordering.
#pragma once

#include "tests/emulator/device_code.hpp"
#include "tests/emulator/runtime.hpp"
