// What the samples of a TIFF's page mean.
#include "host/io/formats/tiff_page.hpp"

#include <algorithm>

#include "host/io/bands.hpp"
#include "host/io/formats/declared_depth.hpp"
#include "host/io/formats/tiff_depth.hpp"
#include "host/io/formats/tiff_geo.hpp"
#include "host/io/formats/tiff_samples.hpp"
#include "host/io/mask.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

int colour_samples(int photometric) {
  if (photometric == PHOTOMETRIC_SEPARATED) return 4;
  return photometric == PHOTOMETRIC_RGB ? 3 : 1;
}

// Moves the alpha sample, if there is one, to the end of each pixel.
void find_alpha(const TiffFile& file, int photometric, Image& image) {
  ImageView& view = image.view;
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  const std::uint16_t* alpha = std::find_if(kinds, kinds + count, [](int kind) {
    return kind == EXTRASAMPLE_ASSOCALPHA || kind == EXTRASAMPLE_UNASSALPHA;
  });
  if (alpha == kinds + count || count >= view.channels) {
    // OpenCV, among others, writes RGBA without saying what the fourth sample is.
    view.alpha =
        photometric == PHOTOMETRIC_RGB && view.channels == 4 && file.has_undeclared_samples();
    return;
  }
  view.alpha = true;
  const Strides strides = view.packed_strides();
  const std::ptrdiff_t tail = (kinds + count - alpha) * strides.channel;
  for (std::int64_t i = 1; tail > strides.channel && i <= view.pixels(); ++i) {
    std::uint8_t* end = image.pixels.get() + i * strides.pixel;
    std::rotate(end - tail, end - tail + strides.channel, end);
  }
}

template <class Sample>
void invert_colours(Image& image, std::uint32_t white) {
  const std::span<Sample> samples = samples_of<Sample>(image);
  for (std::size_t i = 0; i < samples.size(); i += image.view.channels) {
    for (Sample& sample : samples.subspan(i, image.view.colour_channels())) sample = white - sample;
  }
}

template <class Sample>
void look_up_palette(const std::span<const std::uint16_t> (&palette)[3], int shift, Image& image) {
  ImageView shape = image.view;
  shape.channels = 3 + shape.alpha;
  shape.type = sizeof(Sample) == 1 ? SampleType::u8 : SampleType::u16;
  const Image colours = allocate_image(shape);
  Sample* to = samples_of<Sample>(colours).data();
  for_each_pixel(image.view, [&](std::size_t, auto sample) {
    for (const auto& ramp : palette) *to++ = ramp[static_cast<std::size_t>(sample(0))] >> shift;
    if (shape.alpha) *to++ = sample(image.view.channels - 1) != 0 ? ~0 : 0;
  });
  image.view = colours.view;
  image.pixels = colours.pixels;
  view_as_grey_if_colourless(image.view);
}

void expand_palette(const TiffFile& file, std::size_t size, Image& image) {
  const std::uint16_t* ramps[3] = {};
  file.check(TIFFGetField(file.get(), TIFFTAG_COLORMAP, &ramps[0], &ramps[1], &ramps[2]));
  const std::span<const std::uint16_t> palette[] = {
      {ramps[0], size}, {ramps[1], size}, {ramps[2], size}};
  const auto all_entries = [&](const auto& test) {
    return std::ranges::all_of(palette, [&](auto ramp) { return std::ranges::all_of(ramp, test); });
  };
  // Writers store 8-bit colours times 1, 256 or 257.
  if (all_entries([](int entry) { return entry < 256; })) {
    look_up_palette<std::uint8_t>(palette, 0, image);
  } else if (all_entries([](int entry) { return entry % 256 == 0 || entry % 257 == 0; })) {
    look_up_palette<std::uint8_t>(palette, 8, image);
  } else {
    look_up_palette<std::uint16_t>(palette, 0, image);
  }
}

template <class Sample>
void samples_to_light(const TiffFile& file, int photometric, Image& image) {
  const int bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const std::uint32_t white = (1U << bits) - 1;
  if (photometric == PHOTOMETRIC_PALETTE) {
    expand_palette(file, white + 1, image);
    return;
  }
  // tifffile marks every boolean array as white-is-zero, though its users mean true for "keep".
  const bool boolean_array = bits == 1 && file.description().starts_with("{\"shape\":");
  if (photometric == PHOTOMETRIC_SEPARATED) {
    invert_colours<Sample>(image, white);
    inks_to_rgb<Sample>(image);
  } else if (photometric == PHOTOMETRIC_MINISWHITE && !boolean_array) {
    invert_colours<Sample>(image, white);
  }
  set_white_level(image, white);
}

// The colour model in which libtiff will hand over the samples.
int prepare_colour_model(const TiffFile& file) {
  const int photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const int channels = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const int bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  if (photometric == PHOTOMETRIC_YCBCR &&
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    file.check(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
    return PHOTOMETRIC_RGB;
  }
  const bool odd_inks = photometric == PHOTOMETRIC_SEPARATED && bits != 8 && bits != 16;
  return odd_inks || channels < colour_samples(photometric) ? PHOTOMETRIC_MINISBLACK : photometric;
}

// The range of the samples once `samples_to_light` has run.
ValueRange range_of_light(const TiffFile& file, int photometric, const ImageView& stored,
                          int ome_bits) {
  if (photometric > PHOTOMETRIC_RGB || file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) != 16)
    return {};
  const int bits = ome_bits != 0 ? ome_bits : tagged_significant_bits(file);
  const ValueRange range = declared_range(stored, bits, SignificantBits::low);
  if (photometric != PHOTOMETRIC_MINISWHITE || range.kind != ValueRange::Kind::given) return range;
  return ValueRange::between(65535 - range.high, 65535);
}

Image read_page(const TiffFile& file, const Request& request, int ome_bits) {
  if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    throw Error("is a volume in one TIFF directory; save it as pages, and use --page N");
  }
  const int photometric = prepare_colour_model(file);
  const auto georeferencing = read_georeferencing(file);
  const std::optional<double> nodata = read_nodata(file);
  const bool stored_as_numbers = photometric <= PHOTOMETRIC_SEPARATED;
  Image image = stored_as_numbers
                    ? read_tiff_samples(file, georeferencing ? nodata.value_or(0) : nodata, request)
                    : read_tiff_as_rgb(file, request);
  image.georeferencing = georeferencing;
  if (stored_as_numbers) find_alpha(file, photometric, image);
  std::vector<std::optional<double>> absent(image.view.colour_channels());
  for (int c = 0; c < std::ssize(absent); ++c)
    if (request.bands.empty() || absent.size() == 1 || std::ranges::contains(request.bands, c + 1))
      absent[c] = nodata;
  mask_nodata(image, absent);
  // A declared depth is checked against all the samples, which some rows cannot stand for.
  if (request.purpose == Purpose::picture && !request.rows)
    image.view.range = range_of_light(file, photometric, image.view, ome_bits);
  if (stored_as_numbers && request.purpose != Purpose::labels) {
    if (image.view.type == SampleType::u8) {
      samples_to_light<std::uint8_t>(file, photometric, image);
    } else if (image.view.type == SampleType::u16) {
      samples_to_light<std::uint16_t>(file, photometric, image);
    }
  }
  return with_bands(image, request.bands);
}

}  // namespace

Decoded decode_page(TiffFile& tiff, const TiffPage& page, const Request& request) {
  tiff.select_directory(page.pixels);
  Decoded decoded{read_page(tiff, request, page.ome_bits)};
  // Georeferencing describes the raster as stored, which is also how GIS programs show it.
  if (!decoded.image.georeferencing) {
    decoded.orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  }
  if (page.mask != 0) {
    tiff.select_directory(page.mask);
    mask_with(decoded.image, read_tiff_samples(tiff, 0, {.rows = request.rows}));
  }
  return decoded;
}

}  // namespace felzen::io
