#include "plugin/surrogate/report.h"

#include "fe_reference/base/statistics.h"
#include "plugin/surrogate/results.h"

#include <fmt/format.h>

namespace dealpinn
{
namespace
{
constexpr unsigned max_pixels = 128;

/// `value(i, j)` at the nodes of a square plate, or at evenly chosen ones.
template <typename Value>
Image image_of(const unsigned size, const Value &value, const double least, const double greatest)
{
  const unsigned n_pixels = std::min(size, max_pixels);
  Image image{n_pixels, n_pixels, -0.5, size - 0.5, -0.5, size - 0.5, {}, least, greatest, false};
  for (unsigned row = 0; row < n_pixels; ++row)
    for (unsigned column = 0; column < n_pixels; ++column)
      image.values.push_back(
          static_cast<float>(value(column * (size - 1) / (n_pixels - 1), row * (size - 1) / (n_pixels - 1))));
  return image;
}

Panel panel_of(const std::string &title, Image image)
{
  return {title, "", "", {}, false, std::move(image)};
}

Panel field_panel(const std::string &title, const Plate &field, const PlateFamily &family)
{
  return panel_of(title, image_of(field.n_columns, field, family.coldest, family.hottest));
}

/// The edges as a frame that is wide enough to see.
Panel input_panel(const std::string &title, const Plate &edges, const PlateFamily &family)
{
  const unsigned last = edges.n_columns - 1;
  const auto framed = [&](const unsigned i, const unsigned j)
  {
    const unsigned depth = std::min({i, j, last - i, last - j});
    if (depth > last / 20)
      return std::nan("");
    return depth == std::min(i, last - i) ? edges(i == depth ? 0 : last, j) : edges(i, j == depth ? 0 : last);
  };
  return panel_of(title, image_of(last + 1, framed, family.coldest, family.hottest));
}

Panel error_panel(const Plate &field, const Plate &truth)
{
  const double size = compare({field}, {truth}).greatest.front();
  Image image = image_of(
      field.n_columns, [&](const unsigned i, const unsigned j) { return field(i, j) - truth(i, j); }, -size, size);
  image.is_signed = true;
  return panel_of("its error", image);
}

void show_published_plates(Page &page, const SurrogateOutcome &outcome, const PlateFamily &family)
{
  page.heading("The paper's ten plates");
  std::vector<Panel> panels;
  const SolvedPlates &plates = outcome.published;
  for (std::size_t k = 0; k < plates.truth.size(); ++k)
  {
    panels.push_back(input_panel(fmt::format("input {}", k + 1), plates.edges[k], family));
    panels.push_back(field_panel("reference", plates.truth[k], family));
    for (const TrainedSurrogate &model : outcome.models)
    {
      panels.push_back(field_panel("trained by the " + name_of(model.supervision), model.published[k], family));
      panels.push_back(error_panel(model.published[k], plates.truth[k]));
    }
  }
  page.figure(
      {panels, panels.size() / plates.truth.size(), 330, 250},
      "The plates of its Table 2, over the nodes i and j. Their 0 to 100 °C are stretched to the range of this run.");
}

void show_training(Page &page, const SurrogateOutcome &outcome, const PlateFamily &family)
{
  page.heading("Training");
  Panel percentage{"mean absolute percentage error, %", "step", "", {}, true};
  Panel over_range{"mean error over range, %", "step", "", {}, true};
  for (const TrainedSurrogate &model : outcome.models)
    for (const auto &[panel, error] :
         {std::pair(&percentage, &PlateErrors::mape), std::pair(&over_range, &PlateErrors::mean_error_over_range)})
    {
      Series &series = panel->series.emplace_back(Series{"by the " + name_of(model.supervision)});
      for (const TrainingSnapshot &snapshot : model.history)
      {
        series.x.push_back(snapshot.record.step);
        series.y.push_back(100 * snapshot.errors.*error);
      }
    }
  page.figure({{percentage, over_range}, 2, 640, 360}, "The error on ten plates that the training does not see.");

  for (const TrainedSurrogate &model : outcome.models)
  {
    std::vector<Panel> panels;
    for (const auto &[record, errors, example] : model.history)
      if (!example.temperatures.empty())
        panels.push_back(field_panel(fmt::format("step {}", record.step), example, family));
    page.figure({panels, panels.size(), 300, 250},
                fmt::format("Plate 6 while the network learns by the {}.", name_of(model.supervision)));
  }
}
} // namespace

void plot_surrogate(Page &page, const SurrogateOutcome &outcome, const PlateFamily &family)
{
  show_training(page, outcome, family);
  show_published_plates(page, outcome, family);
}
} // namespace dealpinn
