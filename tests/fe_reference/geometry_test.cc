#include "tests/cases.h"

#include "fe_reference/base/random.h"

#include <gtest/gtest.h>

namespace dealpinn
{
namespace
{
double area_of(const Boundary &boundary)
{
  double area = 0;
  for (const BoundaryNode &node : boundary.nodes)
    area += node.area;
  return area;
}

TEST(Geometry, CalenderCellsFollowTheRolls)
{
  const Mesh mesh(shipped("calender", {"Geometry/Calender/Cells=80,16"}).geometry);
  const Point centre{0, 0.25025, 0};
  for (const BoundaryNode &node : mesh.nodes.boundaries[3].nodes)
  {
    const Point &point = mesh.nodes.points[node.node];
    EXPECT_NEAR(distance(point, centre), 0.25, 1e-12);
    EXPECT_LT(distance(node.normal, normalised(add_scaled(centre, -1, point))), 1e-5);
  }
  EXPECT_NEAR(area_of(mesh.nodes.boundaries[3]), 0.25 * (std::asin(0.07 / 0.25) + std::asin(0.005 / 0.25)), 1e-9);
}

TEST(Geometry, PipeHasItsVolumeAndAreas)
{
  const Mesh mesh(shipped("pipe", {"Geometry/Pipe/Refinements=2"}).geometry);
  const double section = M_PI * 1e-4 / 4;
  EXPECT_NEAR(std::accumulate(mesh.nodes.volumes.begin(), mesh.nodes.volumes.end(), 0.0) / (section * 0.04), 1, 1e-4);
  EXPECT_NEAR(area_of(mesh.nodes.boundaries[0]) / section, 1, 1e-4);
  EXPECT_NEAR(area_of(mesh.nodes.boundaries[2]) / (M_PI * 0.01 / 2 * 0.04), 1, 1e-4);
}

TEST(Geometry, LocatorFindsRandomPointsAndOnlyThoseInside)
{
  const Mesh mesh(shipped("calender", {"Geometry/Calender/Cells=30,6"}).geometry);
  std::vector<double> linear;
  linear.reserve(mesh.nodes.points.size());
  for (const Point &point : mesh.nodes.points)
    linear.push_back(2 * point[0] - 3 * point[1]);
  Random random(7, Stream::collocation);
  for (unsigned i = 0; i < 2000; ++i)
  {
    const double x = -0.07 + 0.075 * random.uniform();
    const double h = mesh.geometry->roll_gap().value().half_height(x);
    const double y = h * 0.999 * (2 * random.uniform() - 1);
    EXPECT_NEAR(mesh.locator.find({x, y, 0}).value().interpolate(linear), 2 * x - 3 * y, 1e-10);
    EXPECT_TRUE(mesh.locator.find({x, 1.0001 * h, 0}));
    EXPECT_FALSE(mesh.locator.find({x, 1.05 * h, 0}));
  }
}
} // namespace
} // namespace dealpinn
