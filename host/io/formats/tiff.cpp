// Which directories of a TIFF file make up an image.

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "host/io/bands.hpp"
#include "host/io/formats/tiff_depth.hpp"
#include "host/io/formats/tiff_geo.hpp"
#include "host/io/formats/tiff_page.hpp"
#include "host/io/formats/tiff_planes.hpp"
#include "host/io/orientation.hpp"
#include "host/io/rasters/raster.hpp"
#include "host/io/rasters/row_reader.hpp"
#include "host/io/tiff_stack.hpp"

namespace felzen::io {
namespace {

// ImageJ gives a stack past 4 GB one directory, and counts its images in the description.
std::size_t described_images(const TiffFile& file) {
  constexpr std::string_view kKey = "\nimages=";
  const std::string_view text = file.description();
  const std::size_t key = text.find(kKey);
  if (!text.starts_with("ImageJ=") || key == std::string_view::npos) return 1;
  return std::strtoull(&text[key] + kKey.size(), nullptr, 10);
}

bool is_packed_stack(const TiffFile& file) {
  // tifffile marks the same layout in its own way.
  if (file.description().contains(R"("truncated": true)")) return true;
  const double page_bytes = static_cast<double>(TIFFScanlineSize64(file.get())) *
                            file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  const std::size_t images = described_images(file);
  return images > 1 && TIFFLastDirectory(file.get()) && images * page_bytes <= file.size();
}

std::vector<std::uint64_t> children_of(const TiffFile& file) {
  std::uint16_t count = 0;
  const std::uint64_t* offsets = nullptr;
  TIFFGetField(file.get(), TIFFTAG_SUBIFD, &count, &offsets);
  return {offsets, offsets + count};
}

std::vector<TiffPage> list_pages(const TiffFile& file) {
  TIFF* tiff = file.get();
  if (is_packed_stack(file)) {
    throw Error("is a stack with no directory per page; save one page, or an ordinary BigTIFF");
  }
  const std::uint64_t first = TIFFCurrentDirOffset(tiff);
  const int ome_bits = ome_significant_bits(file);
  const bool has_children = !children_of(file).empty();
  std::vector<TiffPage> pages;
  while (true) {
    const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    const std::uint64_t offset = TIFFCurrentDirOffset(tiff);
    const auto role = kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
    if (role == 0) pages.push_back({offset, 0, ome_bits, children_of(file)});
    if (role == FILETYPE_MASK && !pages.empty()) pages.back().mask = offset;
    if (role == FILETYPE_REDUCEDIMAGE && !pages.empty()) pages.back().reduced.push_back(offset);
    if (TIFFLastDirectory(tiff)) break;
    file.check(TIFFReadDirectory(tiff));
  }
  if (!pages.empty()) return pages;
  if (has_children) throw Error("is a camera raw file or shows only a thumbnail; export an image");
  return {{first, 0, ome_bits}};
}

/// A file's images at one level of their pyramids.
class TiffImages {
 public:
  TiffImages(const TiffFile& file, int level) : level_(level) {
    const std::string description(file.description());
    const int samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto pixel_size = [&](std::uint32_t tag) {
      return 1 / double(file.field<float>(tag, 1));
    };
    const std::array sizes{pixel_size(TIFFTAG_YRESOLUTION), pixel_size(TIFFTAG_XRESOLUTION)};
    pages_ = list_pages(file);
    planes = planes_of(description, pages_.size(), samples, sizes);
  }

  TiffPage page(std::size_t index) const {
    const TiffPage& full = pages_[index];
    check_level(level_, int(full.reduced.size()) + 1);
    return level_ ? TiffPage{full.reduced[level_ - 1], 0, full.ome_bits} : full;
  }

  Decoded decode(TiffFile& tiff, std::size_t image, Request request) const {
    const std::vector<std::size_t>& channels = planes.images.at(image);
    if (channels.size() == 1) return decode_page(tiff, page(channels[0]), request);
    const std::vector<int> bands = std::exchange(request.bands, {});
    std::vector<Image> parts;
    int orientation = 1;
    for (const std::size_t channel : channels) {
      Decoded part = decode_page(tiff, page(channel), request);
      parts.push_back(std::move(part.image));
      orientation = part.orientation;
    }
    return {with_bands(interleaved(parts), bands), orientation};
  }

  Planes planes;

 private:
  int level_;
  std::vector<TiffPage> pages_;
};

}  // namespace

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::string_view kMagics[] = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(kMagics, bytes.substr(0, 4)) > 0;
}

ImageStack open_tiff_stack(const std::filesystem::path& path, int level) {
  return read_file(path, [&](const FileReader& file) {
    const TiffImages images(TiffFile(file), level);
    const auto read = [=](std::size_t index) {
      const auto decode = [&](const FileReader& same) {
        TiffFile tiff(same);
        Decoded decoded = images.decode(tiff, index, {});
        return turn_upright(std::move(decoded.image), decoded.orientation);
      };
      return naming_file(path, [&] { return file.if_unchanged(decode); });
    };
    return ImageStack{images.planes.images.size(), read, images.planes.slices,
                      images.planes.spacing};
  });
}

Decoded decode_tiff(const FileReader& file, const Request& request) {
  TiffFile tiff(file);
  const TiffImages images(tiff, request.level);
  return images.decode(tiff, choose_page(request, images.planes.images.size()), request);
}

std::optional<RowReader> open_tiff_rows(const FileReader& file, const Request& request) {
  TiffFile tiff(file);
  const TiffImages images(tiff, request.level);
  const std::size_t image = choose_page(request, images.planes.images.size());
  const std::vector<std::size_t>& channels = images.planes.images[image];
  tiff.select_directory(images.page(channels[0]).pixels);
  const auto number = [&](std::uint32_t tag) { return tiff.field<std::uint16_t>(tag); };
  const int photometric = number(TIFFTAG_PHOTOMETRIC);
  const bool is_jpeg = photometric == PHOTOMETRIC_YCBCR &&
                       number(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
                       number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  const auto width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  if ((photometric > PHOTOMETRIC_RGB && !is_jpeg) || std::max(width, height) > INT_MAX ||
      (number(TIFFTAG_ORIENTATION) > 1 && !read_georeferencing(tiff)))
    return {};
  const auto bytes =
      std::min<std::size_t>(channels.size() * number(TIFFTAG_SAMPLESPERPIXEL) *
                                std::bit_ceil((number(TIFFTAG_BITSPERSAMPLE) + 7u) / 8),
                            1 << 20);
  return RowReader{int(width), int(height), int(bytes), [=](Rows rows) {
                     Request part = request;
                     part.rows = rows;
                     TiffFile again(file);
                     return images.decode(again, image, part).image;
                   }};
}

bool tiff_needs_gdal(const FileReader& file, int level) {
  constexpr std::uint32_t kGdalMetadataTag = 42112;
  const TiffFile tiff(file);
  return read_text_tag(tiff, kGdalMetadataTag).contains("colorinterp") ||
         (level > 0 && read_georeferencing(tiff));
}

}  // namespace felzen::io
