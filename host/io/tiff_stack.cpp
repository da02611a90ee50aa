#include "host/io/tiff_stack.hpp"

#include "host/io/formats/tiff.hpp"
#include "host/io/orientation.hpp"

namespace felzen::io {

struct TiffStack::Contents {
  std::filesystem::path path;
  FileReader file;
  std::vector<TiffPage> pages;
};

TiffStack::TiffStack(const std::filesystem::path& path)
    : contents_(read_file(path, [&](const FileReader& file) {
        return std::make_shared<const Contents>(Contents{path, file, list_tiff_pages(file)});
      })) {}

int TiffStack::pages() const { return int(contents_->pages.size()); }

Image TiffStack::read(int page) const {
  return naming_file(contents_->path, [&] {
    Decoded decoded = contents_->file.if_unchanged([&](const FileReader& file) {
      return decode_tiff_page(file, contents_->pages[choose_page({page}, pages())], {});
    });
    return turn_upright(std::move(decoded.image), decoded.orientation);
  });
}

}  // namespace felzen::io
