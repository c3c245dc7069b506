#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dealpinn
{
struct Series
{
  enum class Style
  {
    line,
    dashes,
    dots,
    marks,   ///< large dots
    outline, ///< fine grey dots
    guide    ///< a thin grey line
  };

  std::string label;
  std::vector<double> x{};
  std::vector<double> y{};
  Style style = Style::line;
};

/// Values at the centres of pixels, row by row from the bottom. NaN is outside.
struct Image
{
  std::size_t width, height;
  double left, right, bottom, top;
  std::vector<float> values;
  double least, greatest; ///< the ends of the colour scale
  bool is_signed;         ///< white at zero
};

struct Panel
{
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series{};
  bool is_logarithmic = false;
  std::optional<Image> image{};
  bool has_logarithmic_x = false;
};

/// A grid of panels, each of the given size in pixels.
struct Figure
{
  std::vector<Panel> panels;
  std::size_t n_columns;
  unsigned panel_width;
  unsigned panel_height;
};

/// The bytes of a PNG file, drawn by gnuplot. Throws std::runtime_error.
std::string draw_png(const Figure &figure);
} // namespace dealpinn
