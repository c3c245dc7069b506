#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/sensors/virtual_sensors.h"

#include "fe_reference/base/statistics.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
class Sensors : public Scratch
{
public:
  Measurements parse(const std::string &content) const
  {
    return read_measurements({write("data.csv", content)}, get_flow(calender), 2, &mesh);
  }

  /// The reading of the channel TC1. Appends to `input_log`.
  Reading average_log(const std::string &content,
                      const std::vector<std::string> &window = {},
                      const DateOrder order = DateOrder::automatic)
  {
    const MeasurementSource logger{write("log.csv", content),
                                   write("positions.csv", "name,x,y\nTC1,0,0\n"),
                                   window,
                                   {},
                                   DecimalMark::automatic,
                                   order};
    return read_measurements(logger, get_flow(calender), 2, &mesh, &input_log).at(0).readings.at(Field::T);
  }

  static std::string as_text(const Measurements &measurements)
  {
    std::ostringstream out;
    write_measurements(out, measurements, 2);
    return out.str();
  }

  static double truth(const Field &field, const Point &point)
  {
    return field == Field::T ? 400 + 1000 * point[0] : point[1];
  }

  const RunPlan calender = shipped("calender", {"Geometry/Calender/Cells=60,10"});
  const Mesh mesh{calender.geometry};
  SensorSettings settings;
  std::vector<std::string> input_log;
};

TEST_F(Sensors, LayoutsAreThePapers)
{
  const std::vector<Point> lines = place_sensors(settings, mesh, 1);
  ASSERT_EQ(lines.size(), 500U);
  EXPECT_NEAR(lines[249][0], -0.065, 1e-12);
  EXPECT_NEAR(lines[250][0], 0.004, 1e-12);
  EXPECT_NEAR(lines[499][1] / mesh.geometry->roll_gap().value().half_height(0.004), 1, 0.01);

  settings.layout = "zone";
  for (const Point &point : place_sensors(settings, mesh, 1))
    EXPECT_LT(point[0], -0.04);
  settings.layout = "random";
  EXPECT_EQ(place_sensors(settings, mesh, 1), place_sensors(settings, mesh, 1));
  EXPECT_NE(place_sensors(settings, mesh, 1), place_sensors(settings, mesh, 2));
  settings.count = 100000;
  EXPECT_THAT([&] { place_sensors(settings, mesh, 1); }, refuses("only 2541 nodes"));
}

TEST_F(Sensors, NoiseHasTheStatedDeviation)
{
  settings.count = 20000;
  const std::vector<Point> points = place_sensors(settings, mesh, 1);
  for (const auto &[level, kelvin, sigma] : {std::tuple(0.1, 0.0, 3.45), std::tuple(0.0, 0.5, 0.5)})
  {
    settings.noise_level = level;
    settings.temperature_noise = kelvin;
    std::vector<double> noise;
    for (const Measurement &measurement : read_sensors(truth, points, settings, 3))
    {
      noise.push_back(measurement.readings.at(Field::T).value - truth(Field::T, measurement.point));
      ASSERT_NEAR(measurement.readings.at(Field::T).sigma, sigma, 1e-9);
    }
    EXPECT_NEAR(standard_deviation(noise) / sigma, 1, 0.02);
    EXPECT_NEAR(mean(noise) / sigma, 0, 0.03);
  }
}

TEST_F(Sensors, FileKeepsEveryBit)
{
  settings.fields = {Field::T, Field::uy};
  settings.noise_level = 0.05;
  Measurements written = read_sensors(truth, place_sensors(settings, mesh, 1), settings, 1);
  for (const Measurement &measurement : read_boundary(truth, get_flow(calender), mesh.nodes))
    written.push_back(measurement);
  const Measurements back = parse(as_text(written));
  EXPECT_EQ(as_text(back), as_text(written));
  EXPECT_EQ(back.at(7).readings.at(Field::T).value, written[7].readings.at(Field::T).value);
  EXPECT_EQ(back.back().kind, MeasurementKind::boundary);
}

TEST_F(Sensors, FilesAsPeopleSaveThemReadTheSame)
{
  const Measurements clean = parse("x,y,T,ux\n-0.05,0.001,400.5,\n0,0,410,0.25\n");
  ASSERT_EQ(clean.size(), 2U);
  EXPECT_EQ(clean[0].readings.size(), 1U);
  for (const char *variant :
       {"\xEF\xBB\xBFX;Y;t;UX\r\n-0,05;0,001;400,5;\r\n;;;\r\n0;0;410;0,25\r\n",
        "Trial 3, line 2\n\n# in SI\nux\tT\ty\tx\n\t400.5\t1e-3\t-0.05\n0.25\t+410\t0\t0",
        "\"remark\", \"x\", \"y\", \"T\", \"ux\",\r\"TC1, left\",-0.05,0.001,\"400.5\"\rTC2,0,0,410,.25,\r"})
    EXPECT_EQ(as_text(parse(variant)), as_text(clean)) << variant;
}

TEST_F(Sensors, UnitsAndExportsGiveSI)
{
  for (const char *variant :
       {"x [mm];y [mm];T (°C);p/bar;ux_mm/s;T std\n-50;1;127,35;2;250;0,5\n",
        "X in cm,Y in cm,Temp [\260F],Pressure (MPa),u (m/min),T_sigma\n-5,0.1,261.23,0.2,15,0.9\n",
        "x,y,T,p,ux,T_sigma\n\"-0,05\",\"0,001\",\"400,500\",200000,\"0,25\",\"0,5\"\n",
        "#X,Y,T,P[mPa],UX,T_SIGMA\n-0.05,0.001,400.5,2e8,0.25,0.5\n",
        "x,y,T,p,ux,sigma_T\nmm,mm,degC,kPa,m/s,K\n-50,1,127.35,200,0.25,0.5\n",
        "The x y and T of trial 3\n x   y\tT (K)  p  ux T_sigma\n-0.05 0.001  400.5 2e5 0.25 0.5\n",
        "% Model:  a.mph\n% Length unit:  mm\n% X      Y      T (K) @ t=1     p (Pa) @ t=1    u (m/s) @ t=1  "
        "T_sigma\n-50 1 400.5 2e5 0.25 0.5\n",
        "% Length unit,mm\n% x,y,T (K),p (Pa),u (m/s),T_sigma\n-50,1,400.5,2e5,0.25,0.5\n",
        "\"T\",\"p\",\"velocity:0\",\"velocity:2\",\"T_sigma\",\"vtkValidPointMask\",\"arc_length\",\"Points:0\","
        "\"Points:1\",\"Points:2\"\n"
        "400.5,2e5,0.25,0,0.5,1,0,-0.05,0.001,0\nnan,nan,nan,0,nan,0,1,0,0.1,0\n"})
  {
    SCOPED_TRACE(variant);
    const Measurements read = parse(variant);
    ASSERT_EQ(read.size(), 1U);
    EXPECT_LT(distance(read[0].point, {-0.05, 0.001, 0}), 1e-15);
    EXPECT_NEAR(read[0].readings.at(Field::T).value, 400.5, 1e-10);
    EXPECT_NEAR(read[0].readings.at(Field::T).sigma, 0.5, 1e-12);
    EXPECT_NEAR(read[0].readings.at(Field::p).value, 2e5, 1e-9);
    EXPECT_NEAR(read[0].readings.at(Field::ux).value, 0.25, 1e-12);
  }
  const MeasurementSource renamed{
      write("own.csv", "x,y,Tc,rho\n0,0,400,1100\n"), {}, {}, {{"TC", "T"}, {"rho", "ignore"}}};
  EXPECT_EQ(read_measurements(renamed, get_flow(calender), 2, &mesh).at(0).readings.at(Field::T).value, 400);
}

TEST_F(Sensors, ALoggerIsAveragedOverItsWindow)
{
  MeasurementSource logger{
      write("log.csv",
            "Logger 7\nTime;TC 1 [°C];Ambient;P1 "
            "(bar)\n12:59:59;20;20;0\n13:00:00;100;20;4\n13:00:30;;20;6\n13:01:00;102;20;5\n13:05:00;300;20;0\n"),
      write("places.csv", "name,x [mm],y [mm],field,sigma\ntc 1,-50,1,,0.5\nP1,0,0,p,\n"),
      {"13:00", "13:01"}};
  const auto read = [&] { return read_measurements(logger, get_flow(calender), 2, &mesh); };
  EXPECT_DOUBLE_EQ(read().at(0).readings.at(Field::T).value, 374.15);
  EXPECT_NEAR(read().at(0).readings.at(Field::T).sigma, std::hypot(0.5, 1), 1e-12);
  EXPECT_DOUBLE_EQ(read().at(1).readings.at(Field::p).value, 5e5);
  logger.window = {"1:00 PM", "1:01 PM"};
  EXPECT_DOUBLE_EQ(read().at(0).readings.at(Field::T).value, 374.15);
  logger.window = {"14:00", "15:00"};
  EXPECT_THAT(read, refuses("log.csv:2:", "12:59:59 to 13:05:00"));
  logger.window = {"0", "60"};
  EXPECT_THAT(read, refuses("log.csv:3:", "not written like"));
}

TEST_F(Sensors, AWindowIsOnOneDay)
{
  MeasurementSource logger{
      write("log.csv", "Date;Time;T_in;T_m;TC1\n01.03.2026;13:00;1;2;400\n02.03.2026;13:00;1;2;410\n"),
      write("places.csv", "name,x,y\nTC1,0,0\n"),
      {"12:00", "14:00"}};
  const auto read = [&] { return read_measurements(logger, get_flow(calender), 2, &mesh); };
  EXPECT_THAT(read, refuses("log.csv:3:", "second time"));
  logger.window = {"2026-03-02 12:00", "2026-03-02 14:00"};
  EXPECT_EQ(read().at(0).readings.at(Field::T).value, 410);
  write("log.csv", "time;TC1\n0;400\n9;400\n0;410\n");
  logger.window = {"0", "5"};
  EXPECT_THAT(read, refuses("log.csv:4:", "second time"));
}

TEST_F(Sensors, TheOrderOfDayAndMonthIsNeverGuessed)
{
  const std::string log = "Time,TC1\n02/03/2026 10:00,400\n03/03/2026 10:00,410\n03/04/2026 10:00,430\n";
  const std::vector<std::string> march{"2026-03-01", "2026-03-31"};
  EXPECT_THAT([&] { average_log(log, march); }, refuses("log.csv:2:", "day and month", "Date order"));
  EXPECT_EQ(average_log(log, march, DateOrder::day_first).value, 405);
  EXPECT_EQ(average_log(log, march, DateOrder::month_first).value, 420);
  EXPECT_EQ(average_log(log + "13/04/2026 10:00,500\n", march).value, 405);
  EXPECT_EQ(average_log(log + "04/13/2026 10:00,500\n", march).value, 420);
  EXPECT_EQ(average_log(log, {"02/03/2026 09:00", "02/03/2026 11:00"}).value, 400);
  EXPECT_EQ(average_log("No.,Date,TC1\n1,02.03.2026 10:00,400\n2,03.04.2026 10:00,430\n", march).value, 400);
  EXPECT_EQ(average_log("time,TC1\n2026-03-01T10:00+02:00,400\n2026-03-01T12:00+02:00,430\n",
                        {"2026-03-01T09:30Z", "2026-03-01T10:30Z"})
                .value,
            430);
}

TEST_F(Sensors, ADriftingOrConstantChannelIsNotExact)
{
  std::string log = "time,TC1\n";
  for (unsigned row = 0; row < 400; ++row)
    log += fmt::format("{},{:.4f}\n", row, 400 + 2.0 * row / 399);
  EXPECT_NEAR(average_log(log).sigma, 2 / std::sqrt(12), 0.01);
  EXPECT_THAT(input_log, testing::Contains(testing::HasSubstr("drifts by 2 K")));
  EXPECT_NEAR(average_log("time,TC1 [°F]\n0,260.5\n1,260.5\n2,260.5\n").sigma, 0.1 / 1.8 / std::sqrt(12), 1e-12);
}

TEST_F(Sensors, FlaggedRowsAndGapsAreLeftOut)
{
  for (const char *content :
       {"x,y,T,valid\n0,0,400,1\n0,0,300,0\n", "x,y,T,Outlier\n0,0,400,FALSE\n0,0,300,TRUE\n",
        "x,y,T,Status\n0,0,400,OK\n0,0,300,Error\n", "x,y,T,T_valid\n0,0,400,1\n0,0,300,0\n",
        "x,y,T\n0,0,400\n9,9,nan\n", "x,y,T (°C)\n0,0,126.85\n0,0,9999.9\n", "No.,x,y,T,density\n1,0,0,400,1100\n"})
  {
    const Measurements read = parse(content);
    ASSERT_EQ(read.size(), 1U) << content;
    EXPECT_NEAR(read[0].readings.at(Field::T).value, 400, 1e-10) << content;
  }
  EXPECT_EQ(average_log("time,TC1,TC1 flag\n0,400,0\n1,300,1\n2,402,0\n3,-9999,0\n").value, 401);
}

TEST_F(Sensors, BadFilesNameTheLineAndTheCause)
{
  const std::vector<std::array<std::string, 3>> cases{
      {"x,y,T\n0,0,400\n65,0,400\n", "data.csv:3:", "Is it in mm?"},
      {"x,y,T\n0,0.005,400\n", "data.csv:2:", "outside the mesh"},
      {"x,y,T\n0,0,nan\n", "data.csv:1:", "no measured value"},
      {"x,y,T\n0,0,hot\n", "data.csv:2:", "not a finite number"},
      {"x,y,T,T_err\n0,0,400,1\n", "data.csv:1:", "may be a standard deviation"},
      {"x,y,T,presure\n0,0,400,1\n", "data.csv:1:", "may be the field 'p'"},
      {"x,y,T,mask\n0,0,400,1\n0,0,400,1\n0,0,300,0\n", "data.csv:2:", "'mask = valid'"},
      {"x,y,T,Time\n0,0,400,1\n0,0,410,2\n", "data.csv:3:", "steady"},
      {"x,y,u,w\n0,0,1,0.1\n", "data.csv:2:", "flow is plane"},
      {"% Length unit: mil\nx,y,T\n0,0,400\n", "data.csv:2:", "'mil'"},
      {"x,y,T\n#N/A,0,400\n", "data.csv:2:", "not a finite number"},
      {"x,y,T\n0,0,120\n", "data.csv:2:", "°C"},
      {"x,y,T\n0,,400\n", "data.csv:2:", "'y' is empty"},
      {"x,y,T\n0,0,400,5\n", "data.csv:2:", "4 cells"},
      {"\nx,y,Tc\n0,0,400\n", "data.csv:2:", "'Tc', has an unknown name"},
      {"x,y,T_f\n0,0,400\n", "data.csv:1:", "'T_f', has an unknown name"},
      {"x;y;T;p\n0;0;400,5;562.500\n", "data.csv:2:", "thousands"},
      {"x,y,T,p\n0,0,400,\"562,500\"\n", "data.csv:2:", "thousands"},
      {"x,y,T,p\n0,0,\"400,5\",562.500\n", "data.csv:2:", "thousands"},
      {"x,y,T\n0,0,210\n", "data.csv:2:", "°C"},
      {"x,y,T (°C)\n0,0,5000\n", "data.csv:2:", "open"},
      {"Trial\nx,T\n0,400\n", "data.csv:2:", "lacks the column y"},
      {"x,y,T (furlong)\n0,0,400\n", "data.csv:1:", "must be one of K"},
      {"x [mm],y,T\n0,0,400\n", "data.csv:1:", "only one of x and y"},
      {"x y T ux\n0 0 400\n", "data.csv:2:", "can't be empty"},
      {"x,y,z,T\n0,0,0,400\n0,0,1,400\n", "data.csv:3:", "mesh is plane"},
      {"x,y,T,T_sigma\n0,0,400,-1\n", "data.csv:2:", "negative"},
      {"x,y,T,t\n0,0,400,400\n", "data.csv:1:", "two columns"},
      {"0,0,400\n", "data.csv:1:", "needs a header"}};
  for (const std::array<std::string, 3> &entry : cases)
    EXPECT_THAT([&] { parse(entry[0]); }, refuses(entry[1], entry[2])) << entry[0];
}
} // namespace
} // namespace dealpinn
