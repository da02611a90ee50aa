#include "python/binding/messages.hpp"

#include <algorithm>
#include <string_view>

namespace felzen::python {

std::string with_keywords(std::string message) {
  using Words = std::pair<std::string_view, std::string_view>;
  for (const auto& [flag, keyword] :
       {Words{"--overwrite", "overwrite=True"}, Words{"--page N", "page=N"},
        Words{"--page", "page"}, Words{"--channel-axis takes", "channel_axis takes"},
        Words{"--channel-axis ", "channel_axis="}})
    for (std::size_t at = 0; (at = message.find(flag, at)) != std::string::npos;)
      message.replace(at, flag.size(), keyword);
  constexpr std::string_view kFlag = "--range ";
  for (std::size_t at = 0; (at = message.find(kFlag, at)) != std::string::npos; ++at) {
    const std::size_t begin = at + kFlag.size();
    const std::size_t end = std::min(message.find(' ', begin), message.size());
    std::string value = message.substr(begin, end - begin);
    if (value == "LO:HI") value = "low:high";
    if (const std::size_t colon = value.find(':'); colon != std::string::npos)
      message.replace(at, end - at, "range=(" + value.replace(colon, 1, ", ") + ')');
    else if (value == "auto")
      message.replace(at, end - at, "range=\"auto\"");
  }
  return message;
}

std::string counted_from(const std::string& message, std::size_t first, bool alone) {
  const std::string prefix = "image ";
  if (alone) return prefix + std::to_string(first) + ": " + message;
  if (!message.starts_with(prefix)) return message;
  std::size_t digits = 0;
  const std::size_t index = std::stoul(message.substr(prefix.size()), &digits);
  return prefix + std::to_string(first + index) + message.substr(prefix.size() + digits);
}

}  // namespace felzen::python
