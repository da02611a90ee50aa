#pragma once

#include <memory>
#include <string_view>

#include "cuda/methods/method.hpp"

namespace felzen {

std::unique_ptr<Method> make_method(std::string_view name, MethodContext context);

}  // namespace felzen
