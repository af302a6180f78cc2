// Pictures as pixels: from and to PNG, and where two differ.
#pragma once

#include <array>
#include <cstdint>
#include <hag/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag {

inline constexpr size_t max_picture_pixels = 50'000'000;

struct Picture {
  using Pixel = std::array<std::uint8_t, 4>;  // Red, green, blue and alpha.

  size_t width = 0;
  size_t height = 0;
  std::vector<Pixel> pixels;  // Row by row.
};

// An error's message goes on from the name of the file: "is not a PNG file".
Result<Picture> decode_png(std::string_view bytes);
Result<std::string> encode_png(const Picture& picture);

struct PictureDifference {
  bool is_of_size = false;  // If so, nothing was counted.
  size_t pixels = 0;
  // The box around those, with its last column and row.
  size_t left = SIZE_MAX;
  size_t top = SIZE_MAX;
  size_t right = 0;
  size_t bottom = 0;
};

// Counts the pixels in which a channel differs by more than `color_tolerance`.
PictureDifference difference_between(const Picture& one, const Picture& other, int color_tolerance);

// `actual` faded, and red where it differs or `expected` ends.
Picture draw_difference(const Picture& expected, const Picture& actual, int color_tolerance);

}  // namespace hag
