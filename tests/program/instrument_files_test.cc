#include "tests/program.h"

namespace dealpinn
{
namespace
{
using testing::HasSubstr;

struct InstrumentCase
{
  std::string name;
  std::map<std::string, double> expected; ///< by JSON pointer
  double relative_tolerance;
  std::string printed; ///< a part of the log
};

std::map<std::string, double> expect_power_law(const double consistency, const double index)
{
  return {{"/flow_curve/parameters/Consistency", consistency}, {"/flow_curve/parameters/Index", index}};
}

std::map<std::string, double> expect_fit(const std::string &parameter, const double value)
{
  return {{"/fit/parameters/" + parameter + "/value", value}};
}

// The expected values are those of the formulas that generated the files.
const std::vector<InstrumentCase> instrument_cases{
    {"unit_after_at_sign", expect_power_law(2.4, 0.6), 1e-3, "in mPa s"},
    {"units_row_as_comment", expect_power_law(3500, 0.35), 1e-3, "in kPa"},
    {"units_row_starts_with_percent", expect_power_law(0.85, 0.7), 1e-3, "in mPa.s"},
    {"rows_shorter_than_header", expect_power_law(40, 0.55), 1e-3, "'Viscosity': viscosity, in Pa·s, "},
    {"rheocompass_utf16", expect_power_law(18, 0.45), 1e-3, "10 rows in 1 block"},
    {"rheocompass_two_intervals", expect_power_law(18, 0.45), 1e-3, "20 rows in 2 blocks"},
    {"trios_steps", expect_power_law(6.5, 0.5), 1e-3, "transients at a constant shear rate or stress: 8 lines"},
    {"rspace_unit_spelling", expect_power_law(11, 0.4), 1e-3, "in s-1"},
    {"capillary_table", expect_power_law(14000, 0.35), 1e-3, "'Corrected viscosity': viscosity"},
    {"yield_stress_fitted_as_zero",
     {{"/flow_curve/parameters/Yield stress", 22},
      {"/flow_curve/parameters/Consistency", 4},
      {"/flow_curve/parameters/Index", 0.5}},
     0.02,
     "Regularisation time"},
    {"labview_unit_label_celsius", expect_fit("left~1Temperature", 493.15), 2e-4, "in Deg C"},
    {"labview_unit_label_kpa", expect_fit("Viscosity", 250), 0.01, "in kPa"},
    {"dates_day_first", expect_fit("Heat flux", 5000), 0.01, "from 01-03-2026"},
    {"missing_value_code", expect_fit("Heat flux", 5000), 0.01, "1 gap (1 × -9999)"},
    {"missing_value_code_in_log", expect_fit("Viscosity", 2500), 0.01, "× -9999"},
    {"campbell_toa5", expect_fit("Heat flux", 5000), 0.01, "1 gap (1 × NAN)"},
    {"piv_davis", expect_fit("Flow rate", 2e-4), 0.01, "masked ones: 12 lines"},
    {"piv_openpiv_flags", expect_fit("Flow rate", 2e-4), 0.01, "flagged by 'mask'"},
    {"comsol_grid_with_nan", expect_fit("Flow rate", 2e-4), 1e-3, "× NaN"},
    {"comsol_speed_column", expect_fit("Flow rate", 2e-4), 1e-3, "Columns not used: 'spf.U (m/s)'"},
    {"paraview_round_off", expect_fit("Flow rate", 2e-4), 1e-3, "'U:2': uz, not used"},
    {"paraview_time_columns", expect_fit("Flow rate", 2e-4), 1e-3, "Columns not used: 'TimeStep', 'Time'"}};

class InstrumentFile : public Program, public testing::WithParamInterface<std::size_t>
{
};

TEST_P(InstrumentFile, GivesTheValueThatGeneratedIt)
{
  const auto &[name, expected, relative_tolerance, printed] = instrument_cases[GetParam()];
  ASSERT_EQ(run_case(name), 0) << read("printed");
  for (const auto &[pointer, value] : expected)
    EXPECT_NEAR(get_result(pointer), value, relative_tolerance * value) << pointer;
  EXPECT_THAT(read("out/log.txt"), HasSubstr(printed));
}

INSTANTIATE_TEST_SUITE_P(Inputs,
                         InstrumentFile,
                         testing::Range<std::size_t>(0, instrument_cases.size()),
                         [](const auto &parameter) { return instrument_cases[parameter.index].name; });

TEST_F(Program, AnAmbiguousThousandsSeparatorNeedsTheDecimalMark)
{
  EXPECT_EQ(run_case("thousands_comma"), 2);
  EXPECT_THAT(read("printed"), testing::AllOf(HasSubstr("rubber.txt:2:"), HasSubstr("Flow curve/Decimal mark")));
  ASSERT_EQ(run_case("thousands_comma", "--set 'Material/Flow curve/Decimal mark=point'"), 0) << read("printed");
  EXPECT_NEAR(get_result("/flow_curve/parameters/Consistency"), 120000, 120);
}

TEST_F(Program, ALogAndItsWindowMayWriteDatesWithSlashes)
{
  for (const char *arguments : {"", "--set 'Sensors/Window=2026/03/01 13:05:10, 2026/03/01 13:05:20'"})
  {
    ASSERT_EQ(run_case("run_logger_slash_dates", arguments), 0) << read("printed");
    EXPECT_THAT(read("out/sensors.csv"), HasSubstr("\n0.5,0.5,325.15,"));
  }
}
} // namespace
} // namespace dealpinn
