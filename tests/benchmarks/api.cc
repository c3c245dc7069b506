// What speed.py times through the C++ interface: api_benchmark OUTPUT FILE.prm ["Section/Entry=value"]..., or
// api_benchmark MODEL.pt INPUT.csv for a prediction. With no arguments it only loads the libraries.
#include "dealpinn/pinn.h"
#include "dealpinn/run.h"
#include "fe_reference/sensors/measurement_file.h"

#include <iostream>

int main(int n_arguments, char **arguments)
try
{
  if (n_arguments < 3)
    return 0;
  const dealpinn::Runtime runtime;
  if (std::filesystem::path(arguments[1]).extension() != ".pt")
    return dealpinn::run_parameter_file(arguments[2], {arguments + 3, arguments + n_arguments}, arguments[1]) ? 0 : 1;

  const dealpinn::NetworkFunction<2> network{std::filesystem::path(arguments[1])};
  std::vector<dealii::Point<2>> points;
  for (const dealpinn::Point &point : dealpinn::read_points(arguments[2], 2).second)
    points.emplace_back(point[0], point[1]);
  std::vector<dealii::Vector<double>> values(points.size(), dealii::Vector<double>(network.n_components));
  network.vector_value_list(points, values);
  std::cout << values.back();
}
catch (const std::exception &error)
{
  std::cerr << error.what() << std::endl;
  return 1;
}
