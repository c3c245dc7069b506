#include "plugin/report/figure.h"

#include "fe_reference/base/scratch_directory.h"
#include "fe_reference/base/statistics.h"
#include "plugin/output/file_writing.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace dealpinn
{
namespace
{
/// gnuplot expands nothing between single quotes, so any text stays text.
std::string literal(const std::string &text)
{
  return "'" + boost::replace_all_copy(boost::replace_all_copy(text, "'", "’"), "\n", " ") + "'";
}

std::string image_commands(const Image &image, const std::filesystem::path &file)
{
  write_file(file,
             [&](std::ostream &out)
             {
               out.write(reinterpret_cast<const char *>(image.values.data()),
                         static_cast<std::streamsize>(image.values.size() * sizeof(float)));
             });
  const double dx = (image.right - image.left) / static_cast<double>(image.width);
  const double dy = (image.top - image.bottom) / static_cast<double>(image.height);
  const double margin = image.greatest > image.least ? 0 : std::max(1e-6 * std::abs(image.least), 1e-12);
  const double aspect = (image.top - image.bottom) / (image.right - image.left);
  return std::string(std::abs(std::log2(aspect)) < 0.5 ? "set size ratio -1\n" : "") +
         fmt::format("set palette defined ({})\nset cbrange [{}:{}]\nset format cb '%.6g'\nset rmargin 5\nset cbtics "
                     "offset -0.7\n"
                     "plot [{}:{}] [{}:{}] {} binary array=({},{}) format='%float' dx={} dy={} origin=({},{}) with "
                     "image notitle\n",
                     image.is_signed ? "0 '#2166ac', 1 '#f2f2f2', 2 '#b2182b'"
                                     : "0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725'",
                     image.least - margin, image.greatest + margin, image.left, image.right, image.bottom, image.top,
                     literal(file), image.width, image.height, dx, dy, image.left + dx / 2, image.bottom + dy / 2);
}

std::string series_commands(const Panel &panel)
{
  const std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                           "#56b4e9", "#000000", "#7f3c8d", "#8c6d31", "#999933"};
  const std::array styles{"lines lw 2", "lines lw 2 dt 2", "points pt 7 ps 0.4", "points pt 7 ps 1",
                          "dots",       "lines lw 1"};
  std::vector<std::string> plots;
  std::string data;
  std::size_t n_labelled = 0;
  std::vector<double> heights;
  for (const Series &series : panel.series)
  {
    const bool is_grey = series.style >= Series::Style::outline;
    plots.push_back(fmt::format("'-' with {} lc rgb '{}' title {}", styles.at(static_cast<std::size_t>(series.style)),
                                is_grey ? "#707070" : colours.at(n_labelled++ % colours.size()),
                                literal(series.label)));
    for (std::size_t i = 0; i < series.x.size(); ++i)
      data += fmt::format("{} {}\n", series.x[i], series.y[i]);
    data += "e\n";
    heights.insert(heights.end(), series.y.begin(), series.y.end());
  }
  const bool is_level = !heights.empty() && !panel.is_logarithmic &&
                        maximum(heights) - minimum(heights) <= 1e-12 * std::abs(heights.front());
  return (is_level ? fmt::format("set yrange [{0} - {1}:{0} + {1}]\n", heights.front(),
                                 heights.front() == 0 ? 1 : 0.01 * std::abs(heights.front()))
                   : "") +
         fmt::format("set grid lc rgb '#cccccc'\nset key {} samplen 2\n{}{}plot {}\n{}",
                     n_labelled > 2 ? "outside right top" : "tmargin right horizontal",
                     panel.has_logarithmic_x ? "set logscale x\n" : "",
                     panel.is_logarithmic ? "set logscale y\nset format y '%.0e'\n" : "", fmt::join(plots, ", "), data);
}

std::string read_last_line(const std::filesystem::path &file)
{
  std::ifstream in(file);
  std::string last_line;
  for (std::string line; std::getline(in, line);)
    if (boost::trim(line); !line.empty())
      last_line = line;
  return last_line;
}

/// gnuplot's standard error goes to a file, of which a failure reports the last line.
void run_gnuplot(const std::filesystem::path &script)
{
  std::array<std::string, 3> words{"gnuplot", "--default-settings", script};
  std::array<char *, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  int status = 0;
  const std::filesystem::path error_file = script.parent_path() / "errors";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_file.c_str(), O_WRONLY | O_CREAT, 0600);
  const int spawn_error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (spawn_error != 0)
    throw std::runtime_error(
        fmt::format("report.html needs the program gnuplot, which can't be started: {}. All other files are written.",
                    std::generic_category().message(spawn_error)));
  if (waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error(
        fmt::format("gnuplot could not draw report.html ({}). All other files are written.",
                    WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status)) : read_last_line(error_file)));
}
} // namespace

std::string draw_png(const Figure &figure)
{
  const ScratchDirectory scratch;
  const std::size_t n_rows = (figure.panels.size() + figure.n_columns - 1) / figure.n_columns;
  std::ostringstream script;
  script << fmt::format("set encoding utf8\nset terminal pngcairo noenhanced font 'sans,10' size {},{}\nset output "
                        "{}\nset multiplot layout {},{}\n",
                        figure.n_columns * figure.panel_width, n_rows * figure.panel_height,
                        literal(scratch.path / "figure.png"), n_rows, figure.n_columns);
  for (std::size_t i = 0; i < figure.panels.size(); ++i)
  {
    const Panel &panel = figure.panels[i];
    script << fmt::format("set title {} offset 0,-0.7\nset xlabel {} offset 0,0.5\nset ylabel {}\n",
                          literal(panel.title), literal(panel.x_label), literal(panel.y_label))
           << "set size noratio\nset autoscale\nunset logscale\nunset grid\nset format y '%g'\n"
           << (panel.image ? image_commands(*panel.image, scratch.path / std::to_string(i)) : series_commands(panel));
  }
  write_file(scratch.path / "script", [&](std::ostream &out) { out << script.str(); });
  run_gnuplot(scratch.path / "script");
  std::ostringstream png;
  png << std::ifstream(scratch.path / "figure.png", std::ios::binary).rdbuf();
  return png.str();
}
} // namespace dealpinn
