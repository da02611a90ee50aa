#include "host/jobs/outputs/coco.hpp"

#include <fmt/format.h>

#include "host/jobs/json.hpp"

namespace felzen::jobs {

std::string encode_coco(const std::string& file_name, int width, int height,
                        std::span<const RunLengthMask> masks) {
  std::string text =
      fmt::format(R"({{"info":{{}},"images":[{{"id":1,"file_name":{},"width":{},"height":{}}}],)"
                  R"("categories":[{{"id":1,"name":"segment"}}],"annotations":[)",
                  to_line(file_name), width, height);
  for (std::size_t id = 1; const RunLengthMask& mask : masks) {
    fmt::format_to(std::back_inserter(text),
                   "{}\n"
                   R"({{"id":{},"image_id":1,"category_id":1,"iscrowd":0,"label":{},"area":{},)"
                   R"("bbox":[{},{},{},{}],"segmentation":{{"size":[{},{}],"counts":{}}}}})",
                   id > 1 ? "," : "", id, mask.label, mask.area, mask.x, mask.y, mask.width,
                   mask.height, height, width, to_line(mask.counts));
    ++id;
  }
  text += "]}\n";
  return text;
}

}  // namespace felzen::jobs
