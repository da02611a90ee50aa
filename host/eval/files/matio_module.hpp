#pragma once

#include "host/eval/files/segmentations.hpp"

/// The entry point of libfelzen_matio.so. Throws `felzen::Error`.
extern "C" void felzen_matio_read(const char* path,
                                  std::vector<felzen::eval::StoredSegmentation>* found);
