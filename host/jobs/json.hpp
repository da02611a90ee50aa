#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <felzen/parameters.hpp>

#include "host/base/text.hpp"

namespace felzen::jobs {

using Json = nlohmann::ordered_json;

/// On one line. Bytes of a file name that are not UTF-8 become U+FFFD.
inline std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// 0.8f as 0.8, not 0.800000011920929.
inline Json as_written(float value) { return Json::parse(to_text(value)); }

inline Json to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

inline double rounded_ms(double ms) { return std::round(ms * 1000) / 1000; }

}  // namespace felzen::jobs
