#include "runtime/core/picture.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace hag {
namespace {

bool pixels_differ(const Picture::Pixel& one, const Picture::Pixel& other, int tolerance) {
  return !std::ranges::equal(one, other, [&](int a, int b) { return std::abs(a - b) <= tolerance; });
}

std::span<const Picture::Pixel> row_of(const Picture& picture, size_t row) {
  if (row >= picture.height) return {};
  return std::span(picture.pixels).subspan(row * picture.width, picture.width);
}

Picture::Pixel faded(const Picture::Pixel& pixel) {
  const int grey = (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
  const auto pale = static_cast<std::uint8_t>(255 - (255 - grey) / 5);
  return {pale, pale, pale, 255};
}

}  // namespace

Result<Picture> decode_png(std::string_view bytes) {
  if (bytes.starts_with("version https://git-lfs"))
    return failure("is a Git LFS pointer, and not the picture", {"fetch the pictures with `git lfs pull`"});
  if (!bytes.starts_with("\x89PNG")) return failure("is not a PNG file");
  png_image image{.version = PNG_IMAGE_VERSION};
  const auto damaged = [&] { return failure(fmt::format("is damaged: {}", std::data(image.message))); };
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) return damaged();
  Picture picture{image.width, image.height};
  if (picture.width * picture.height > max_picture_pixels) {
    png_image_free(&image);
    return failure(fmt::format("has {} × {} pixels, and the limit is {} million", picture.width,
                               picture.height, max_picture_pixels / 1'000'000));
  }
  image.format = PNG_FORMAT_RGBA;
  // Or libpng would take 16 bits for linear light, and brighten the picture.
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  picture.pixels.resize(picture.width * picture.height);
  if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0) return damaged();
  return picture;
}

Result<std::string> encode_png(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0)
    return failure(fmt::format("cannot make a PNG file: {}", std::data(image.message)));
  return bytes.substr(0, size);
}

PictureDifference difference_between(const Picture& one, const Picture& other, int color_tolerance) {
  PictureDifference found{.is_of_size = one.width != other.width || one.height != other.height};
  for (size_t y = 0; y < one.height && !found.is_of_size; ++y) {
    const auto ours = row_of(one, y);
    const auto theirs = row_of(other, y);
    for (size_t x = 0; x < one.width; ++x) {
      if (!pixels_differ(ours[x], theirs[x], color_tolerance)) continue;
      found = {
          false, found.pixels + 1, std::min(found.left, x), std::min(found.top, y), std::max(found.right, x),
          y};
    }
  }
  return found;
}

Picture draw_difference(const Picture& expected, const Picture& actual, int color_tolerance) {
  constexpr Picture::Pixel red = {230, 0, 40, 255};
  Picture drawn = actual;
  for (size_t y = 0; y < drawn.height; ++y) {
    const auto wanted = row_of(expected, y);
    for (size_t x = 0; x < drawn.width; ++x) {
      Picture::Pixel& pixel = drawn.pixels[y * drawn.width + x];
      pixel = x >= wanted.size() || pixels_differ(wanted[x], pixel, color_tolerance) ? red : faded(pixel);
    }
  }
  return drawn;
}

}  // namespace hag
