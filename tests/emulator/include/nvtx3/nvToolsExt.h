#pragma once

inline void nvtxRangePushA(const char* /*name*/) {}
inline void nvtxRangePop() {}
