#pragma once

#include <string>

#include "host/eval/evaluate.hpp"

namespace felzen::eval {

/// A row for each setting, then ODS and OIS.
std::string to_table(const Evaluation& evaluation);
/// On one line. What was not measured has no key.
std::string to_json(const Evaluation& evaluation);

}  // namespace felzen::eval
