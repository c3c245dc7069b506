#include "pinn/network/input_map.h"

#include "fe_reference/geometry/roll_gap.h"

namespace dealpinn
{
namespace
{
/// A number that carries its first and second derivatives in space.
template <unsigned dim>
struct Smooth
{
  static constexpr JetShape shape{dim, 2};
  Jet<double, dim, 2> jet{};

  Smooth(const double constant = 0) : jet{constant} {}

  Smooth through(const double value, const double slope, const double curvature) const
  {
    Smooth result;
    result.jet = compose<dim, 2>(Derivatives<double>{value, slope, curvature, 0}, jet);
    return result;
  }

  friend Smooth operator+(Smooth a, const Smooth &b)
  {
    for (unsigned c = 0; c < shape.n_channels(); ++c)
      a.jet[c] += b.jet[c];
    return a;
  }

  friend Smooth operator*(const Smooth &a, const Smooth &b)
  {
    Smooth result;
    result.jet = product<dim, 2>(a.jet, b.jet);
    return result;
  }

  friend Smooth operator-(const Smooth &a, const Smooth &b) { return a + b.through(-b.jet[0], -1, 0); }

  friend Smooth operator/(const Smooth &a, const Smooth &b)
  {
    const double inverse = 1 / b.jet[0];
    return a * b.through(inverse, -inverse * inverse, 2 * inverse * inverse * inverse);
  }

  friend Smooth sqrt(const Smooth &a)
  {
    const double root = std::sqrt(a.jet[0]);
    return a.through(root, 0.5 / root, -0.25 / (root * a.jet[0]));
  }

  friend Smooth log(const Smooth &a) { return a.through(std::log(a.jet[0]), 1 / a.jet[0], -1 / (a.jet[0] * a.jet[0])); }

  friend Smooth sin(const Smooth &a) { return a.through(std::sin(a.jet[0]), std::cos(a.jet[0]), -std::sin(a.jet[0])); }

  friend Smooth atan(const Smooth &a)
  {
    const double slope = 1 / (1 + a.jet[0] * a.jet[0]);
    return a.through(std::atan(a.jet[0]), slope, -2 * a.jet[0] * slope * slope);
  }
};

double value_of(const double number)
{
  return number;
}

template <unsigned dim>
double value_of(const Smooth<dim> &number)
{
  return number.jet[0];
}

template <typename Number>
Number unscaled(const Feature &feature, const std::array<Number, 3> &position)
{
  using std::atan;
  using std::sin;
  if (feature.kind == Feature::Kind::coordinate)
    return position[feature.axis];
  if (feature.kind == Feature::Kind::sine || feature.kind == Feature::Kind::cosine)
    return sin(position[feature.axis] * (2 * M_PI / feature.length) +
               (feature.kind == Feature::Kind::cosine ? M_PI / 2 : 0));
  if (feature.kind == Feature::Kind::stretched)
    return atan(position[feature.axis] / feature.length);
  if (feature.kind == Feature::Kind::across_rolls)
    return position[1] / RollGap{feature.length, feature.width}.half_height(position[0]);
  using std::sqrt;
  const Number x = position[0] - feature.origin[0];
  const Number y = position[1] - feature.origin[1];
  if (feature.kind == Feature::Kind::window)
  {
    const Number square = (x * x + y * y) * (1 / (feature.length * feature.length));
    const Number rest = 1 - square * square;
    return value_of(rest) > 0 ? rest * rest * rest : 0;
  }
  using std::log;
  if (feature.kind == Feature::Kind::log_distance)
    return 0.5 * log(x * x + y * y);
  const Point &forward = feature.direction;
  if (value_of(x) == 0 && value_of(y) == 0)
    return 0;
  return 2 * atan((forward[0] * y - forward[1] * x) / (sqrt(x * x + y * y) + forward[0] * x + forward[1] * y));
}

template <unsigned dim, typename Real>
void map_in(const InputMap &map, const Point &point, const unsigned n_channels, Real *jets)
{
  std::array<Smooth<dim>, 3> position;
  for (unsigned axis = 0; axis < dim; ++axis)
  {
    position[axis].jet[0] = point[axis];
    position[axis].jet[JetShape::channel(axis)] = 1;
  }
  for (std::size_t input = 0; input < map.size(); ++input)
  {
    const Smooth<dim> value = unscaled(map[input], position);
    for (unsigned c = 0; c < n_channels; ++c)
      jets[c * map.size() + input] =
          static_cast<Real>(map[input].scale * value.jet[c] + (c == 0 ? map[input].offset : 0));
  }
}
} // namespace

double Feature::value(const Point &point) const
{
  return offset + scale * unscaled(*this, point);
}

Feature normalised(Feature feature, const std::vector<Point> &points)
{
  feature.scale = 1;
  feature.offset = 0;
  double least = feature.value(points.front());
  double greatest = least;
  for (const Point &point : points)
  {
    const double value = feature.value(point);
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  feature.scale = 2 / (greatest - least);
  feature.offset = -1 - feature.scale * least;
  return feature;
}

template <typename Real>
void map_inputs(const InputMap &map, const Point &point, const JetShape shape, Real *jets)
{
  if (shape.dim == 1)
    map_in<1>(map, point, shape.n_channels(), jets);
  else if (shape.dim == 2)
    map_in<2>(map, point, shape.n_channels(), jets);
  else
    map_in<3>(map, point, shape.n_channels(), jets);
}

template void map_inputs(const InputMap &, const Point &, JetShape, float *);
template void map_inputs(const InputMap &, const Point &, JetShape, double *);
} // namespace dealpinn
