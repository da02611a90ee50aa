#include "host/io/rasters/row_reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "host/io/bands.hpp"
#include "host/io/formats/tiff_geo.hpp"
#include "host/io/gdal/module.hpp"
#include "host/io/mask.hpp"
#include "host/io/pixels.hpp"
#include "host/io/read_image.hpp"
#include "host/io/tiff_stack.hpp"

namespace felzen::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

Raster open_slide(const fs::path& path, int level) {
  static auto* const open = reinterpret_cast<void (*)(const char*, int, Raster*)>(
      module_symbol("libfelzen_slide.so", "felzen_slide_open"));
  Raster raster;
  open(path.c_str(), level, &raster);
  return raster;
}

// Whether GDAL found nothing that felzen's own decoders would miss.
bool is_plain(const Raster& raster) {
  return raster.place.empty() && !raster.read_mask && raster.bands.size() <= 4 &&
         std::ranges::none_of(raster.bands,
                              [](const Raster::Band& band) { return band.nodata.has_value(); });
}

Image looked_up(const Image& indices, const Raster& raster) {
  const bool grey =
      std::ranges::all_of(raster.palette, [](auto c) { return c[0] == c[1] && c[1] == c[2]; });
  Image image = allocate_image({nullptr, indices.view.width, indices.view.height, grey ? 1 : 3});
  std::uint8_t* to = image.pixels.get();
  std::tie(image.mask, image.view.mask) = std::tie(indices.mask, indices.view.mask);
  for_each_pixel(indices.view, [&](std::size_t pixel, auto sample) {
    const auto colour =
        raster.palette[std::clamp<double>(double(sample(0)), 0, double(raster.palette.size() - 1))];
    to = std::copy_n(colour.begin(), image.view.channels, to);
    if (colour[3] == 0) mask_out(image, pixel);
  });
  return image;
}

class RasterRows {
 public:
  RasterRows(Raster raster, const Request& request)
      : raster_(std::move(raster)), picked_(request.bands) {
    const int count = int(raster_.bands.size());
    if (raster_.palette.empty()) {
      bands_ = checked_bands(picked_, count);
      picked_.clear();
    }
    const bool all = bands_.empty();
    for (int band = 0; all && band < count; ++band)
      if (!raster_.bands[band].alpha || count == 1) bands_.push_back(band);
    for (const int band : bands_) nodata_.push_back(raster_.bands[band].nodata);
    for (int band = 0; band < count && !has_alpha_; ++band) {
      has_alpha_ = raster_.bands[band].alpha && !std::ranges::contains(bands_, band);
      if (has_alpha_) bands_.push_back(band);
    }
    if (!raster_.place.empty()) place_ = georeferencing_of(raster_.place);
    extent_ = request.extent;
  }

  Image operator()(Rows rows) const {
    ImageView shape = checked_shape(raster_.width, rows.count, bands_.size(), raster_.type);
    shape.alpha = has_alpha_;
    if (extent_) extent_->shape = shape;
    Image image = allocate_image(shape);
    raster_.read(bands_, rows.top, rows.count, image.pixels.get());
    if (raster_.read_mask) {
      image.mask = allocate(shape.pixels());
      image.view.mask = {image.mask.get()};
      raster_.read_mask(rows.top, rows.count, image.mask.get());
    }
    mask_nodata(image, nodata_);
    const bool is_unsigned = shape.type == SampleType::u8 || shape.type == SampleType::u16;
    if (!raster_.palette.empty())
      image = with_bands(looked_up(image, raster_), picked_);
    else if (is_unsigned && raster_.bits > 0 && raster_.bits < 8 * sample_bytes(shape.type))
      image.view.range = ValueRange::between(0, (1 << raster_.bits) - 1);
    image.georeferencing = place_;
    return image;
  }

 private:
  Raster raster_;
  std::vector<int> picked_;  ///< Of a palette's colours.
  std::vector<int> bands_;
  std::vector<std::optional<double>> nodata_;
  bool has_alpha_ = false;
  std::shared_ptr<const GeoTags> place_;
  Extent* extent_;
};

RowReader rows_of(Raster raster, const Request& request) {
  choose_page(request, 1);
  if (std::max(raster.width, raster.height) > INT_MAX)
    throw Error("the image is past the size limit");
  const auto bytes = int(std::max<std::size_t>(raster.bands.size(), 3) * sample_bytes(raster.type));
  return {int(raster.width), int(raster.height), bytes, RasterRows(std::move(raster), request)};
}

}  // namespace

std::vector<fs::path> sidecars_of(const fs::path& path) {
  const std::string& name = path.native();
  const std::string extension = path.extension();
  const std::string stem = name.substr(0, name.size() - extension.size());
  std::vector<std::string> names{name + ".aux.xml", name + ".msk", stem + ".wld"};
  if (extension.size() > 2) {
    // As in .tfw, .TFW and .tifw.
    const std::string brief =
        lower_case_extension(path).substr(0, 2) + char(std::tolower(name.back())) + 'w';
    names.push_back(stem + brief);
    names.push_back(stem +
                    std::string(std::from_range, brief | std::views::transform([](unsigned char c) {
                                                   return char(std::toupper(c));
                                                 })));
    names.push_back(name + 'w');
  }
  std::erase_if(names, [](const std::string& one) { return access(one.c_str(), F_OK) != 0; });
  return {names.begin(), names.end()};
}

std::optional<RowReader> open_in_module(const fs::path& path, const FileReader& file,
                                        const Request& request, bool by_rows) {
  if (has_slide_extension(path)) return rows_of(open_slide(path, request.level), request);
  char first_bytes[512];
  const std::string_view start(first_bytes, file.copy(first_bytes, 0, sizeof first_bytes));
  const bool tiff = is_tiff(start);
  const bool jpeg2000 =
      start.starts_with("\0\0\0\x0cjP  "sv) || start.starts_with(kJpeg2000StreamMagic);
  const bool own =
      tiff || jpeg2000 || start.starts_with(kJpegMagic) || start.starts_with(kPngMagic);
  const bool needed = own ? (tiff && tiff_needs_gdal(file, request.level)) ||
                                (jpeg2000 && (by_rows || request.level))
                          : start.starts_with("EHFA_HEADER_TAG") || start.starts_with("NITF") ||
                                start.contains("<VRTDataset");
  if (!needed && !jpeg2000 && (!own || sidecars_of(path).empty())) return {};
  if (own && !fs::is_regular_file(path)) return {};
  // As an absolute path, the name cannot be one of GDAL's connection strings.
  Raster raster = gdal().open_raster(fs::absolute(path), request.level);
  if (own && (raster.has_pages || (!needed && is_plain(raster)))) return {};
  return rows_of(std::move(raster), request);
}

}  // namespace felzen::io
