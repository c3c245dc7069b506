#include "tests/program.h"

#include "fe_reference/base/table.h"

namespace dealpinn
{
namespace
{
using testing::HasSubstr;

TEST_F(Program, ReconstructsTheCalenderWithItsDefaults)
{
  ASSERT_EQ(run(file("calender") + "--output out"), 0) << read("printed");
  EXPECT_EQ(results("out")["pinn"]["stopped_by"], "convergence");
  for (const auto &[field, bound] : std::map<std::string, double>{{"T", 1e-3}, {"ux", 2e-3}, {"uy", 4e-3}, {"p", 3e-3}})
    EXPECT_LT(error("out", field), bound) << field;
  for (const char *name : {"parameters.prm", "log.txt", "reference.vtu", "sensors.csv", "pinn.vtu", "training.csv",
                           "model.pt", "report.html"})
    EXPECT_GT(read(std::filesystem::path("out") / name).size(), 500U) << name;
  EXPECT_THAT(read("printed"), testing::Not(HasSubstr("\r")));

  write("points.csv", "x;y\n0,004;0\n0;0,005\n-0,0059;0\n");
  ASSERT_EQ(run("predict out/model.pt points.csv --output fields.csv"), 0) << read("printed");
  const Table table(scratch_directory / "fields.csv", {"x", "y", "ux", "uy", "p", "T"});
  EXPECT_NEAR(table.required_number(table.rows()[0], 5), 471.42, 0.1);
  EXPECT_NEAR(table.required_number(table.rows()[0], 2), 0.57, 0.03);
  EXPECT_NEAR(table.required_number(table.rows()[2], 4) / 26.6e6, 1, 0.03);
  EXPECT_FALSE(table.number(table.rows()[1], 5)) << "this point is inside the top roll";
}

TEST_F(Program, ReconstructsThePipe)
{
  ASSERT_EQ(run(file("pipe") + "--set Steps=sensors,pinn --set 'PINN/Maximum steps=80' --output out"), 0)
      << read("printed");
  EXPECT_LT(error("out", "uz"), 1e-4);
  EXPECT_LT(error("out", "p"), 1e-4);
}

TEST_F(Program, TrainsTheSameFromItsMeasurementFile)
{
  ASSERT_EQ(run(tiny() + "--set 'Sensors/Noise level=0.01' --output out"), 0) << read("printed");
  const double virtual_loss = get_result("/pinn/loss");
  const std::string measurements = read("out/sensors.csv");
  ASSERT_EQ(
      run(tiny() + "--set Steps=pinn --set Sensors/Layout=file --set 'Sensors/File name=out/sensors.csv' --output out"),
      0)
      << read("printed");
  EXPECT_EQ(get_result("/pinn/loss"), virtual_loss);
  EXPECT_FALSE(results("out").contains("reference"));
  EXPECT_EQ(read("out/sensors.csv"), measurements);
}

TEST_F(Program, StartsFromTheFiniteElementsForItsFirstGuesses)
{
  const std::string few_steps = tiny("calender_forward") + "--set 'PINN/Maximum steps=50' ";
  ASSERT_EQ(run(few_steps + "--output random"), 0) << read("printed");
  ASSERT_EQ(run(few_steps + "--set 'PINN/Start=finite elements' --output guided"), 0) << read("printed");
  EXPECT_EQ(results("random")["pinn"]["start"], "random");
  EXPECT_LT(error("guided", "T"), error("random", "T") / 3);
}

TEST_F(Program, ResolvesCornersWithTwoInputsEachThatItsModelKeeps)
{
  ASSERT_EQ(run(tiny() + "--set 'PINN/Network/Resolve corners=true' --output out"), 0) << read("printed");
  EXPECT_EQ(results("out")["pinn"]["weights"], 1445 + 4 * 2 * 20);
  write("corner.csv", "x,y\n0.005,0.0003\n");
  ASSERT_EQ(run("predict out/model.pt corner.csv --output fields.csv"), 0) << read("printed");
  const Table table(scratch_directory / "fields.csv", {"x", "y", "ux", "uy", "p", "T"});
  EXPECT_NEAR(table.required_number(table.rows()[0], 5), 471.7, 50);
}

TEST_F(Program, RefusesPatchesWithoutResolvedCorners)
{
  EXPECT_EQ(run(tiny() + "--set 'PINN/Network/Patch width=8'"), 2);
  EXPECT_THAT(read("printed"), HasSubstr("Resolve corners"));
}

TEST_F(Program, RefusesAGpuThatItCannotSee)
{
  EXPECT_EQ(run(tiny() + "--set Device=cuda", "CUDA_VISIBLE_DEVICES="), 2);
  EXPECT_THAT(read("printed"), HasSubstr("finds no GPU"));
}

TEST_F(Program, RunsThePublishedMethod)
{
  ASSERT_EQ(run(tiny() +
                "--set PINN/Method=paper --set 'PINN/Maximum steps=40' --set PINN/Collocation/Points=500 --output out"),
            0)
      << read("printed");
  EXPECT_EQ(results("out")["pinn"]["weights"], 2 * 100 + 100 + 4 * (100 * 100 + 100) + 100 * 4 + 4);
  const Table history(
      scratch_directory / "out/training.csv",
      {"step", "loss", "momentum", "mass", "energy", "sensors T", "boundary T", "boundary ux", "boundary uy"});
  EXPECT_LT(history.required_number(history.rows().back(), 2), history.required_number(history.rows().front(), 2) / 2);
}

TEST_F(Program, AFailedTrainingIsNoResult)
{
  EXPECT_EQ(
      run(tiny() +
          "--set PINN/Optimiser=Adam --set PINN/Adam/Steps=9 --set 'PINN/Adam/Learning rates=1e300' --output out"),
      1);
  EXPECT_EQ(results("out")["status"], "failed");
  EXPECT_FALSE(results("out")["pinn"].contains("errors"));
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "out/model.pt"));
}

TEST_F(Program, TheVerdictRefusesWhatIsWrongOrUndetermined)
{
  const std::string coarse =
      file("calender") +
      "--set Geometry/Calender/Cells=40,8 --set Sensors/Layout=random --set PINN/Collocation/Points=400 --output out ";
  EXPECT_EQ(run(coarse + "--set PINN/Network/Width=3 --set PINN/Network/Depth=2"), 1);
  EXPECT_EQ(results("out")["pinn"]["verdict"]["result"], "bad");
  EXPECT_EQ(results("out")["pinn"]["retries"], 1);
  EXPECT_GT(error("out", "p"), 0.03);
  write("points.csv", "x,y\n0,0\n");
  EXPECT_EQ(run("predict out/model.pt points.csv --output fields.csv"), 2);
  EXPECT_THAT(read("printed"), testing::AllOf(HasSubstr("verdict 'bad'"), HasSubstr("--allow-refused")));
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "fields.csv"));

  EXPECT_EQ(run(coarse + "--set 'PINN/Boundary knowledge=none' --set 'PINN/Maximum steps=120' --set Probes/Points=0,0"),
            1);
  EXPECT_EQ(results("out")["pinn"]["verdict"]["undetermined"], json({"ux", "uy", "p"})) << read("printed");
  EXPECT_LT(error("out", "T"), 0.03);
  EXPECT_THAT(read("out/pinn_probes.csv"),
              testing::StartsWith("x,y,ux_undetermined,uy_undetermined,p_undetermined,T,ux_uncertainty,"));
  EXPECT_EQ(run("predict out/model.pt points.csv"), 2);
  ASSERT_EQ(run("predict out/model.pt points.csv --allow-refused"), 0);
  EXPECT_THAT(read("printed"), testing::StartsWith("x,y,T\n"));
}

TEST_F(Program, BadInputEndsWithStatus2AndWritesNothing)
{
  write("far.csv", "x,y,T\n-65,0,400\n");
  write("inner.csv", "x,y,T\n0,0,400\n");
  for (const std::string &arguments :
       {std::string("missing.prm"), std::string("--nonsense"), std::string(), tiny() + "--set PINN/Tusk=forward",
        tiny() + "--threads 0", tiny() + "--set 'Sensors/Line positions=1'",
        tiny() + "--set Sensors/Layout=file --set 'Sensors/File name=far.csv'", std::string("predict far.csv far.csv"),
        tiny() + "--set 'Sensors/File name=inner.csv'", file("real_rubber") + "--set 'Material/Heat source=sqrt(x)'",
        tiny() + "--set Sensors/Layout=file --set 'Sensors/File name=inner.csv' --set 'PINN/Boundary knowledge=data'"})
    EXPECT_EQ(run(arguments), 2) << arguments << '\n' << read("printed");
  EXPECT_EQ(run(tiny() + "--validate"), 0);
  EXPECT_FALSE(std::filesystem::exists(scratch_directory / "output"));
}

TEST_F(Program, AComparedLayoutGivesTheFitNoReadings)
{
  write("own.csv", "x,y,T\n-0.03,0,380\n0,0,385\n");
  const std::string placement = file("sensor_placement") + "--set Geometry/Calender/Cells=24,6 ";
  ASSERT_EQ(run(placement + "--output plain"), 0) << read("printed");
  ASSERT_EQ(run(placement + "--set 'Sensors/Compared layout=file' --set 'Sensors/File name=own.csv' --output out"), 0)
      << read("printed");
  EXPECT_EQ(results("out").at("fit").at("parameters"), results("plain").at("fit").at("parameters"));
}

TEST_F(Program, AClosedFlowHasNoResidenceTimeButKeepsItsFields)
{
  EXPECT_EQ(run(file("cavity") + "--set Steps=reference --set Geometry/Generator/Refinements=3 --set "
                                 "'Reference/Residence time=true' --output out"),
            1);
  EXPECT_THAT(read("out/report.html"), HasSubstr("no residence time"));
  EXPECT_THAT(read("out/reference.vtu"), HasSubstr("</VTKFile>"));
}

TEST_F(Program, PredictWritesThroughLinksAndPipes)
{
  const std::string data = "'" + (source / "tests/data/model_format_3").string() + "'";
  const std::string predict = "predict " + data + ".pt " + data + ".csv --output ";
  ASSERT_EQ(shell("ln -s target.csv link.csv && mkfifo pipe && mkdir directory"), 0);
  ASSERT_EQ(run(predict + "link.csv"), 0) << read("printed");
  EXPECT_THAT(read("target.csv"), testing::StartsWith("x,y,"));
  ASSERT_EQ(run(predict + "pipe & timeout 60 cat pipe"), 0);
  EXPECT_EQ(read("printed"), read("target.csv"));
  EXPECT_EQ(run(predict + "directory"), 2);
  EXPECT_EQ(run(predict + "new.csv --validate"), 2);
}

TEST_F(Program, AStoredModelKeepsItsVerdict)
{
  const std::string data = "'" + (source / "tests/data/model_format_4").string() + "'";
  EXPECT_EQ(run("predict " + data + ".pt " + data + ".csv"), 2);
  EXPECT_THAT(read("printed"), HasSubstr("model_format_4.pt: this model was refused, with the verdict 'bad'."));
}

class StoredModel : public Program, public testing::WithParamInterface<std::string>
{
};

INSTANTIATE_TEST_SUITE_P(Formats,
                         StoredModel,
                         testing::Values("model_format_1", "model_format_2", "model_format_3", "model_format_4"));

TEST_P(StoredModel, OpensAndGivesWhatItGaveThen)
{
  const std::filesystem::path data = source / "tests/data";
  ASSERT_EQ(run("predict '" + (data / (GetParam() + ".pt")).string() + "' '" + (data / (GetParam() + ".csv")).string() +
                "' --output now.csv" + (GetParam() == "model_format_4" ? " --allow-refused" : "")),
            0)
      << read("printed");
  const Table then(data / (GetParam() + ".csv"), {"x"});
  const Table now(scratch_directory / "now.csv", then.columns());
  for (std::size_t row = 0; row < then.rows().size(); ++row)
    for (std::size_t column = 0; column < then.columns().size(); ++column)
      EXPECT_NEAR(now.required_number(now.rows().at(row), column) / then.required_number(then.rows()[row], column), 1,
                  1e-9);
}

TEST_F(Program, ParameterReferenceIsCurrent)
{
  ASSERT_EQ(run("--print-parameters=markdown"), 0);
  EXPECT_EQ(read("printed"), read(source / "doc/parameters.md"));
}
} // namespace
} // namespace dealpinn
