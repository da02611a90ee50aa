// The library's messages, as a Python caller needs them.
#pragma once

#include <cstddef>
#include <string>

namespace felzen::python {

/// Writes "--range 0:4095" as "range=(0, 4095)", and so on.
std::string with_keywords(std::string message);

/// For a message about a part of a list, which starts at the image `first`: counts the image that
/// it names from the start of the whole list. A part of one image is `alone`, and names none.
std::string counted_from(const std::string& message, std::size_t first, bool alone);

}  // namespace felzen::python
