#include "tests/scratch.h"

#include "fe_reference/base/random.h"
#include "fe_reference/base/statistics.h"
#include "fe_reference/base/table_log.h"
#include "fe_reference/base/time_series.h"
#include "fe_reference/base/timestamp.h"
#include "fe_reference/sensors/plate_files.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dealpinn
{
namespace
{
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

class Tables : public Scratch
{
public:
  /// The column p of a table with the columns x and p, in Pa. A gap is -1.
  std::vector<double> read_pressures(const std::string &content, const DecimalMark mark = DecimalMark::automatic)
  {
    const Table table(write("table.csv", content), {"x", "p"}, {}, {mark, "Decimal mark", true});
    TableLog log(table);
    std::vector<double> values;
    for (const std::optional<double> value :
         log.read_values(table.find_quantity("p", Measure::pressure).value(), "p", select_all_rows(table)))
      values.push_back(value.value_or(-1));
    std::vector<std::string> lines;
    log.append_to(&lines);
    printed = boost::join(lines, "\n");
    return values;
  }

  std::string printed;
};

std::string encode_utf16(const std::string &ascii, const bool is_big_endian)
{
  std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char character : ascii)
    bytes += is_big_endian ? std::string{'\0', character} : std::string{character, '\0'};
  return bytes;
}

TEST_F(Tables, AUnitIsFoundWhereverTheFileStatesIt)
{
  for (const char *content : {"x,p @ 25 °C [kPa]\n1,2\n3,4\n",
                              "x,p (kPa) at t = 3\n1,2\n3,4\n",
                              "x;p (kPa, gauge)\n1;2\n3;4\n",
                              "x,p kPa\n1,2\n3,4\n",
                              "x,p（kPa）\n1,2\n3,4\n",
                              "# x p\n# mm kPa\n1 2\n3 4\n",
                              "x,p\n# Units: mm, kPa\n1,2\n3,4\n",
                              "strain\tx\tp\n%\tmm\tkPa\n9\t1\t2\n9\t3\t4\n",
                              "x,p\n\n[mm],[kPa]\nAvg,Avg\n1,2\n3,4\n",
                              "mm,kPa\nx,p\n1,2\n3,4\n",
                              "Y_Unit_Label\tkPa\nDelta_X\t1\nx\tp\tComment\n1\t2\n3\t4\n",
                              "Pressure unit: kPa\nx,p\n1,2\n3,4\n",
                              "Channel,Range\np,kPa\n\nx,p\n1,2\n3,4\n",
                              "x,p,Unit\n1,2,kPa\n3,+ 4,kPa\n",
                              "% p (kPa) x (mm) q (m/s)\n2 1 0\n4 3 0\n",
                              "```\nx,p [kPa]\n1,2\n3,4\n```\n",
                              "# Trial 3, pressures in kPa\nx,p\n1,2\n3,4\n",
                              "Supply [bar]: 6\nx,p [kPa]\n1,2\n3,4\n",
                              "Supply [bar]: 6\nx,p\n1,2000\n3,4000\n",
                              "Name\tx\tp\nUnits\tmm\tkPa\nData point\t1\t2\nData point\t3\t4\n",
                              "x,p [kPa]\n1,2\n\nSecond run\np [mbar],x\n40,3\n",
                              "x,p\nmm,kPa\n1,2\nx,p\nmm,Pa\n3,4000\n",
                              "x,p [kPa]\n1,2\n3,4\nTotal,6\nEnd of file\n"})
    EXPECT_THAT(read_pressures(content), ElementsAre(2000, 4000)) << content;
}

/// A table in a random layout. Appends its pressures in Pa to `expected`.
std::string generate_table(const unsigned seed, std::vector<testing::Matcher<double>> &expected)
{
  Random random(seed, Stream::probes);
  const auto choose = [&](const std::vector<std::string> &items) { return random.choose(items, 1).front(); };
  const std::string separator = choose({",", ";", "\t", "  "});
  const std::string line_end = choose({"\n", "\r\n", "\r"});
  const bool has_decimal_comma = separator != "," && random.uniform() < 0.5;
  std::string content;
  const auto add_line = [&](std::vector<std::string> cells, const bool is_reversed)
  {
    if (is_reversed)
      std::reverse(cells.begin(), cells.end());
    content += boost::join(cells, separator) + line_end + (random.uniform() < 0.1 ? line_end : "");
  };
  for (unsigned block = 0; block <= seed % 3; ++block)
  {
    content += choose({"", "Run 7" + line_end, "# exported 2026-03-01" + line_end});
    const bool is_reversed = random.uniform() < 0.5;
    const bool is_in_bar = random.uniform() < 0.5;
    const std::string unit = is_in_bar ? "[bar]" : "(kPa)";
    const bool has_unit_row = random.uniform() < 0.5;
    add_line({"x", "torque", has_unit_row ? "P" : "p " + unit}, is_reversed);
    if (has_unit_row)
      add_line({"[mm]", "[Nm]", unit}, is_reversed);
    for (unsigned row = 0; row < 4; ++row)
    {
      const double value = std::round(1e4 * std::exp(2 * random.normal())) / 1e4;
      const std::string cell = fmt::format("{:.4f}", value);
      add_line({std::to_string(row), "7", has_decimal_comma ? boost::replace_all_copy(cell, ".", ",") : cell},
               is_reversed);
      expected.emplace_back(DoubleNear(value * (is_in_bar ? 1e5 : 1e3), 1e-4));
    }
  }
  return content;
}

TEST_F(Tables, RandomLayoutsGiveTheWrittenValues)
{
  for (unsigned seed = 0; seed < 200; ++seed)
  {
    std::vector<testing::Matcher<double>> expected;
    const std::string content = generate_table(seed, expected);
    EXPECT_THAT(read_pressures(seed % 4 < 2 ? encode_utf16(content, seed % 4 == 0) : content),
                testing::ElementsAreArray(expected))
        << content;
  }
}

TEST_F(Tables, CodesForMissingValuesAreCountedGaps)
{
  EXPECT_THAT(read_pressures("x,p [kPa]\n0,2\n1,-9999\n2,NAN\n3,\n4,#N/A\n5,9.9e37\n6,-999.9\n7,-9999.0\n8,4\n"),
              ElementsAre(2000, -1, -1, -1, -1, -1, -1, -1, 4000));
  EXPECT_THAT(printed, HasSubstr("'p [kPa]': p, in kPa, 2 to 4 (2000 to 4000 Pa), 7 gaps"));
  EXPECT_THAT(read_pressures("x,p\n0,990\n1,999\n2,1010\n"), ElementsAre(990, 999, 1010));
}

TEST_F(Tables, ThousandsSeparatorsNeedEvidence)
{
  EXPECT_THAT(read_pressures("x;p\n1;1,120,000\n2;24,000\n"), ElementsAre(1120000, 24000));
  EXPECT_THAT(read_pressures("x;p\n1;1.120,5\n2;24.000\n"), ElementsAre(1120.5, 24000));
  EXPECT_THAT(read_pressures("x;p\n1;120 000\n"), ElementsAre(120000));
  EXPECT_THAT(read_pressures("x;p\n0,5;120,250\n"), ElementsAre(120.25));
  EXPECT_THAT(read_pressures("x\tp\n1.000\t120.250\n"), ElementsAre(120.25));
  EXPECT_THAT(read_pressures("x;p\n1;120,250\n", DecimalMark::comma), ElementsAre(120.25));
  EXPECT_THAT(read_pressures("x;p\n1;120,250\n", DecimalMark::point), ElementsAre(120250));
  for (const char *content : {"x;p\n1;120,000\n", "x p\n1 120,000\n", "x;p\n1;120.000\n", "x\tp\n1\t120.000\n"})
    EXPECT_THAT([&] { read_pressures(content); }, refuses("table.csv:2:", "thousands", "Decimal mark")) << content;
}

TEST_F(Tables, AmbiguousFilesNameTheLineAndTheCause)
{
  const std::vector<std::array<std::string, 3>> cases{
      {"No.,x,p,torque\n1,2,3\n4,5,6\n", ":2:", "3 cells, but the header has 4"},
      {"x,stress,p,torque\n1,500,20,0.1\n2,21,0.1\n", ":3:", "3 cells, but the header has 4"},
      {"x,p [kPa]\nmm,bar\n1,2\n", ":1:", "both as 'kPa' and as 'bar'"},
      {"x,p\nmm,torr\n1,2\n", ":1:", "'torr'"},
      {"x,p [kPa]\n1,2\nx,p\n3,4\n", ":3:", "no unit in this block"},
      {"x,p [kPa]\n1,2\n# mm,bar\n3,4\n", ":3:", "amid the rows"},
      {"x,p [kPa]\n1 mm,2 kPa\n3,4\n", ":2:", "not a finite number"},
      {"x,p\n1,2\n3,about 4\n", ":3:", "not a finite number"},
      {"x,p\n1,2\n# pressures in bar\n", ":3:", "'bar'"},
      {"x,p,unit\n1,2,bar\n3,4,kPa\n", ":1:", "both as"},
      {"x,p (x1000) [Pa]\n1,2\n", ":1:", "'x1000 Pa'"},
      {"x,p @ 25 °C in torr\n1,2\n", ":1:", "'torr'"},
      {"x,p\n", ":1:", "no rows"},
      {std::string("PK\3\4\0\0", 6), ":1:", "CSV"}};
  for (const std::array<std::string, 3> &entry : cases)
    EXPECT_THAT([&] { read_pressures(entry[0]); }, refuses(entry[1], entry[2])) << entry[0];
}

TEST_F(Tables, PlateFilesHaveOneUnitAndNoGaps)
{
  const auto read_first_plate = [&](const std::string &content)
  { return read_edges(write("edges.csv", content)).second.at(0); };
  EXPECT_THAT(read_first_plate("left;right;bottom;top\n0 | 1,5;2|3;4|5;6|7\n1;1;1;1\n").at(0), ElementsAre(0, 1.5));
  EXPECT_THAT([&] { read_first_plate("left,right,bottom,top\n1,2,-9999,4\n"); }, refuses(":2:", "missing value"));
  EXPECT_THAT([&] { read_first_plate("left,right,bottom,top\nK,K,K,°C\n1,2,3,4\n"); }, refuses("different units"));
  EXPECT_THAT([&] { read_fields(write("field.csv", "i,j,T,valid\n0,0,1,1\n1,0,1,0\n")); }, refuses(":3:", "flagged"));
}

TEST(Timestamps, AllSpellingsGiveTheUnixTime)
{
  TimestampParser parser;
  for (const char *text :
       {"2026-03-14 13:05:20", "2026/03/14T13:05:20", "14.03.2026 13:05:20,000", "14-03-2026 13:05:20",
        "3/14/2026 1:05:20 PM", "14 Mar 2026 13:05:20", "14-Mar-26 13:05:20", "March 14, 2026 1:05:20pm",
        "20260314T13:05:20", "13:05:20 14.03.2026", "Sat Mar 14 13:05:20 2026", "2026-03-14T13:05:20Z",
        "2026-03-14T18:35:20+05:30", "2026-03-14 08:05:20 -0500"})
  {
    SCOPED_TRACE(text);
    const Timestamp time = parser.parse_timestamp(text).value();
    EXPECT_EQ(parser.parse_date(time.date, DateOrder::automatic).value() + time.time_of_day.value() -
                  time.utc_offset.value_or(0),
              1773493520);
  }
  EXPECT_EQ(parser.parse_timestamp("12:05:20.5 AM").value().time_of_day, 320.5);
  EXPECT_EQ(parser.parse_timestamp("12:00 pm").value().time_of_day, 43200);
  for (const char *text : {"2026-02-30 10:00", "31/31/2026", "noon", "12", ""})
    EXPECT_FALSE(parser.parse_timestamp(text)) << text;
}

TEST(TimeSeries, TheStandardErrorMatchesTheScatterOfMeans)
{
  for (const double correlation : {0.0, 0.5, 0.95})
  {
    std::vector<double> means;
    std::vector<double> errors;
    for (unsigned seed = 0; seed < 300; ++seed)
    {
      Random random(seed, Stream::sensor_noise);
      std::vector<double> samples{random.normal() / std::sqrt(1 - correlation * correlation)};
      while (samples.size() < 400)
        samples.push_back(correlation * samples.back() + random.normal());
      means.push_back(mean(samples));
      errors.push_back(estimate_mean_error(samples).standard_error);
    }
    EXPECT_NEAR(median(errors) / root_mean_square(means), 1, 0.25) << correlation;
  }
}
} // namespace
} // namespace dealpinn
