#include "tests/cases.h"
#include "tests/scratch.h"

#include "plugin/report/run_report.h"
#include "plugin/workflow/study.h"

#include "dealpinn/run.h"

namespace dealpinn
{
namespace
{
using testing::ElementsAre;
using testing::HasSubstr;

struct AverageOptions
{
  double offset = 0;
  bool requests_truth = false;
};

/// Publishes the mean of the temperature readings as a uniform field.
class AverageRun : public StageRun
{
public:
  explicit AverageRun(const RunContext &context_) : StageRun(context_) { announce_solution("average"); }

  void execute() override
  {
    const auto &options = plan.get_options<AverageOptions>();
    if (options.requests_truth)
      context.get_solutions();
    double value = options.offset;
    for (const Measurement &row : context.data.measurements)
      value += row.readings.at(Field::T).value / static_cast<double>(context.data.measurements.size());
    const auto solution = std::make_shared<FormulaSolution>(std::map<Field, Quantity>{{Field::T, value}});
    const Comparison &comparison =
        context.publish_solution({"average", solution, Publication::Detail::errors, "average"}).comparison;
    context.set_results("average", {{"value", value}, {"errors", describe_errors(comparison.errors)}});
    show_tables({summarise_errors("Errors of the average", comparison.errors)});
  }

  void write_figures(Report &report) const override { report.heading("Section of the average"); }
};

class AverageStage : public Stage
{
public:
  void declare_entries(const Section &top, RunPlan &plan) const override
  {
    auto &options = plan.get_options<AverageOptions>();
    top.subsection("Average").add("Offset", options.offset, number(any_value), "In K.");
    top.subsection("Average").add("Request truth", options.requests_truth, yes_or_no(), "Without the trait.");
  }

  StageTraits get_traits(const RunPlan & /*plan*/) const override
  {
    StageTraits traits{{measurement_data}};
    traits.needs_measurements = true;
    return traits;
  }

  std::unique_ptr<StageRun> prepare_run(const RunContext &context) const override
  {
    return std::make_unique<AverageRun>(context);
  }
};

DEALPINN_REGISTER_STAGE(AverageStage, "average")

/// Conduction along a rod of 1 m, with T = 300 + 50 x.
class Stages : public Scratch
{
public:
  bool run_case(const std::vector<std::string> &changes) const
  {
    return run_parameter_file(file, changes, scratch_directory / "out");
  }

  const std::filesystem::path file = write("rod.prm", R"(set Equations = heat conduction
set Steps = average, sensors, reference
subsection Geometry
  set Model name = interval
end
subsection Boundary conditions
  subsection left
    set Heat = fixed temperature
    set Temperature = 300
  end
  subsection right
    set Heat = fixed temperature
    set Temperature = 350
  end
end
subsection Sensors
  set Layout = points
  set Points = 0.2; 0.6
end
subsection PINN
  set Boundary knowledge = none
end
)");
};

TEST_F(Stages, AreOrderedByTheirInputsAndOutputs)
{
  EXPECT_THAT(read_run_plan(file, {}).stages, ElementsAre("reference", "sensors", "average"));
  EXPECT_THAT(shipped("die_from_data", {"Steps=reference"}).stages, ElementsAre("flow curve", "reference"));
  EXPECT_THAT([&] { read_run_plan(file, {"Steps=average"}); }, refuses("needs measurements"));
}

TEST_F(Stages, ARegisteredStageGetsEntriesFilesResultsAndAReport)
{
  ASSERT_TRUE(run_case({"Average/Offset=1", "Probes/Points=0.5"}));
  const Json results = Json::parse(read("out/results.json")).at("average");
  EXPECT_NEAR(results.at("value").get<double>(), 321, 1e-6);
  EXPECT_NEAR(results.at("errors").at("T").at("max").get<double>(), 29, 1e-6);
  EXPECT_THAT(read("out/parameters.prm"), HasSubstr("set Offset = 1"));
  EXPECT_THAT(read("out/average.vtu"), HasSubstr("Name=\"T_error\""));
  EXPECT_THAT(read("out/average_probes.csv"), testing::MatchesRegex("x,T\n0.5,(321|320.9999)[.0-9]*\n"));
  EXPECT_THAT(read("out/report.html"),
              testing::AllOf(HasSubstr("Errors of the average"), HasSubstr("Section of the average")));
}

TEST_F(Stages, OnlyAStageWithTheTraitReadsTheTruth)
{
  EXPECT_THAT([&] { run_case({"Average/Request truth=true"}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("reads_truth")));
  for (const char *name : {"fit", "pinn"})
    EXPECT_FALSE(stages().at(name)->get_traits(read_run_plan(file, {})).reads_truth) << name;
}

TEST_F(Stages, BadInputInOneDimensionWritesNoFile)
{
  EXPECT_THAT([&] { run_case({"Probes/Points=0.2, 0.6"}); }, refuses("1 coordinate"));
  EXPECT_THAT([&] { run_case({"Probes/Points=2"}); }, refuses("outside"));
  EXPECT_THAT([&] { run_case({"Sensors/Layout=lines", "Sensors/Points="}); }, refuses("plane geometries"));
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "out"));
}
} // namespace
} // namespace dealpinn
