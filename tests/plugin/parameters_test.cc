#include "tests/cases.h"
#include "tests/scratch.h"

#include "fe_reference/physics/thermal_flow.h"
#include "fe_reference/sensors/virtual_sensors.h"
#include "pinn/settings.h"
#include "plugin/workflow/study.h"

#include <boost/algorithm/string.hpp>

namespace dealpinn
{
namespace
{
class Parameters : public Scratch
{
public:
  /// The calender, and then `more` from line 2 on.
  RunPlan parse(const std::string &more) const
  {
    return read_run_plan(read_parameter_file(
        write("case.prm", "include " + (source / "parameter_files/calender.prm").string() + "\n" + more)));
  }

  static std::vector<std::string> list_run_texts(const RunPlan &study)
  {
    std::vector<std::string> texts;
    for (const StudyCase &entry : plan_study(study))
      texts.push_back(entry.runs.front().plan.as_text);
    return texts;
  }

  static std::string in(const std::string &section, const std::string &lines)
  {
    return "subsection " + section + "\n" + lines + "\nend\n";
  }
};

TEST_F(Parameters, MistakesNameTheFileTheLineAndTheCause)
{
  const std::vector<std::array<std::string, 3>> cases{
      {"set Device = gpu", ":2:", "cuda"},
      {in("Material", "set Densty = 3"), ":3:", "nearest one is 'Material/Density'"},
      {in("Material", in("Power law", "set Index = -0.2")), ":4:", "greater than 0"},
      {in("Material", "set Density = 1,5"), ":3:", "decimal point"},
      {in("Material", "set Density = {1}"), ":3:", "must be a number"},
      {in("Material", "set Viscosity model = honey"), ":3:", "power law"},
      {in("Boundary conditions", in("inlet", "set Temperature = 120")), ":4:", "not °C"},
      {in("Boundary conditions", in("top rol", "set Flow = open")), ":4:", "inlet, outlet, bottom roll, top roll"},
      {in("Boundary conditions", in("inlet", "set Heat = insulated")), ":4:", "not determined"},
      {in("Boundary conditions", in("top roll", "set Heat = convection")), ":4:", "needs the entry 'Temperature'"},
      {in("Boundary conditions", in("inlet", "set Flow = velocity\nset Velocity = foo(y); 0")), ":5:", "foo"},
      {in("Geometry", in("Calender", "set Inlet position = -70")), ":4:", "radius"},
      {in("Geometry", in("Calender", "set Cells = 100000, 100000")), ":4:", "memory"},
      {in("Sensors", "set Layout = file\nset File name = none.csv"), ":4:", "none.csv"},
      {in("Sensors", "set Points = 0, 0"), ":3:", "Layout = points"},
      {in("Sensors", "set Allowed region = y = 0"), ":3:", "=="},
      {in("Geometry", "set Model name = generator\n" + in("Generator", "set Boundary names = a, b, c, d/e")),
       ":5:", "d/e"},
      {in("Probes", "set Points = 0; 1"), ":3:", "2 coordinates"},
      {"set Steps = flow curve", ":2:", "File name"},
      {in("Sensors", "set Fields = uz"), ":3:", "no field uz"},
      {in("PINN", in("Network", "set Width = 1000")), ":4:", "Gauss-Newton"},
      {in("PINN", "set Task = identify\nset Unknown parameters = Colour = 1"), ":4:", "Thermal conductivity"},
      {in("PINN", "set Task = identify\nset Unknown parameters = Density = -1"), ":4:", "first guess"},
      {in("PINN", in("Adam", "set Steps = 10")), ":4:", "Learning rates"},
      {"set Steps = pinn", ":2:", "needs measurements"},
      {in("Material", "set Heat source = 1e3 * sinus(x)"), ":3:", "sinus"},
      {in("Boundary conditions", in("inlet", "set Flow = unknown")), ":4:", "only a network"},
      {in("Boundary conditions", in("inlet", "set Flow = traction\nset Traction = 1")), ":5:", "2 formulas"},
      {in("Material", "set Anisotropy = 1, 1, 1, 2, 0, 0"), ":3:", "positive definite"},
      {in("Geometry", "set Model name = file"), ":3:", "needs a File name"},
      {in("Geometry", "set Model name = generator\n" + in("Generator", "set Name = hyper_banana")),
       ":5:", "hyper_banana"},
      {"set Additional shared libraries = none.so", ":2:", "none.so"},
      {in("Boundary conditions", in("top roll", "set Heat = fixed temperature\nset Temperature = 210")),
       ":5:", "near them as °C"},
      {"set Steps = surrogate, pinn", ":2:", "runs alone"},
      {"set Steps = surrogate\n" + in("Surrogate", "set Plate size = 4096\nset Test plates = 100000"), ":4:", "memory"},
      {"subsection PINN", ":2:", "no 'end'"},
      {"end", ":2:", "closes no subsection"},
      {"Steps = pinn", ":2:", "is not 'set"},
      {"include case.prm", ":2:", "cycle"},
      {"include nothing.prm", ":2:", "nothing.prm"}};
  for (const std::array<std::string, 3> &entry : cases)
    EXPECT_THAT([&] { parse(entry[0]); }, refuses(entry[1], entry[2])) << entry[0];
}

TEST_F(Parameters, SpellingAndLineEndsDoNotMatter)
{
  const std::string text = read(source / "parameter_files/calender.prm");
  const std::string saved =
      "\xEF\xBB\xBF" +
      boost::replace_all_copy(boost::replace_all_copy(boost::to_upper_copy(text), "\n", " \r\n"), "TOP ROLL", "3");
  EXPECT_EQ(read_run_plan(read_parameter_file(write("saved.prm", saved))).as_text, shipped("calender").as_text);
}

TEST_F(Parameters, PathsAreRelativeToTheirFile)
{
  write("plant/data.csv", "x,y,T\n0,0,400\n");
  write("plant/sensors.prm", in("Sensors", "set Layout = file\nset File name = data.csv"));
  EXPECT_EQ(parse("include plant/sensors.prm").get_options<SensorSettings>().source.file,
            scratch_directory / "plant/data.csv");
}

TEST_F(Parameters, ConstantsAreFormulas)
{
  const RunPlan plan = parse("set Function constants = a = 100*60, \\\n b = a / 2\n" +
                             in("Boundary conditions", in("inlet", "set Flow = velocity\nset Velocity = b * y; 0")));
  EXPECT_EQ(dynamic_cast<const ThermalFlow &>(*plan.problem).boundaries[0].velocity[0]({0, 2, 0}), 6000);
}

TEST_F(Parameters, ABoundaryWithNoConditionListsThemAll)
{
  const auto read = [&]
  {
    read_run_plan(
        write("die.prm", in("Geometry", "set Model name = file\n" +
                                            in("File", "set File name = " + (source / "meshes/die.msh").string()))),
        {});
  };
  EXPECT_THAT(read, refuses("die.prm:", "'inlet' has no Flow", "inlet, outlet, wall"));
}

TEST_F(Parameters, ASavedFileOfTheFirstReleaseStillReads)
{
  EXPECT_EQ(read_run_plan(source / "tests/data/parameters_0.1.prm", {}).problem_text, shipped("calender").problem_text);
}

TEST_F(Parameters, EntriesOverrideTheMethodInAnyOrder)
{
  const PinnSettings pinn =
      parse(in("PINN", in("Network", "set Depth = 2") + "set Method = paper")).get_options<PinnSettings>();
  EXPECT_EQ(pinn.depth, 2U);
  EXPECT_EQ(pinn.width, 100U);
  EXPECT_EQ(pinn.training.optimisers, std::vector{OptimiserKind::adam});
}

TEST_F(Parameters, OnlyAnOverrideNarrowsAStudy)
{
  const std::string zone = in("Sensors", "set Layout = zone");
  write("study.prm", in("Study", "set Vary = Sensors/Layout = random | lines") + zone);
  EXPECT_EQ(list_run_texts(parse("include study.prm\n")).size(), 2U);
  EXPECT_EQ(list_run_texts(parse("include study.prm\n" + zone)).size(), 1U);
}

TEST_F(Parameters, ShippedFilesAreValidAndSurviveBeingSaved)
{
  unsigned n_files = 0;
  for (const auto &file : std::filesystem::recursive_directory_iterator(source / "parameter_files"))
    if (file.path().extension() == ".prm")
    {
      const RunPlan plan = read_run_plan(read_parameter_file(file));
      const RunPlan saved = read_run_plan(read_parameter_file(write("saved.prm", plan.as_text)));
      EXPECT_EQ(saved.as_text, plan.as_text) << file;
      EXPECT_THAT(list_run_texts(saved), testing::AllOf(testing::Not(testing::IsEmpty()), list_run_texts(plan)))
          << file;
      ++n_files;
    }
  EXPECT_GE(n_files, 22U);
}
} // namespace
} // namespace dealpinn
