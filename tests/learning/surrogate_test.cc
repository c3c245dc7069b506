#include "tests/learning/devices.h"
#include "tests/learning/relaxation.h"
#include "tests/scratch.h"

#include "pinn/surrogate/kernel.h"
#include "pinn/surrogate/surrogate_training.h"

namespace dealpinn
{
namespace
{
double greatest_difference(const Plate &a, const Plate &b)
{
  return std::inner_product(
      a.temperatures.begin(), a.temperatures.end(), b.temperatures.begin(), 0.0,
      [](const double x, const double y) { return std::max(x, y); },
      [](const double x, const double y) { return std::abs(x - y); });
}

constexpr Stencil anisotropic{{{0, -0.1, 0}, {-0.4, 1, -0.4}, {0, -0.1, 0}}};
constexpr Stencil nine_point{{{-0.125, -0.125, -0.125}, {-0.125, 1, -0.125}, {-0.125, -0.125, -0.125}}};
constexpr Stencil drifting{{{0, -0.2, 0}, {-0.3, 1, -0.22}, {0, -0.27, 0}}};

class Surrogates : public Scratch
{
public:
  Surrogate trained(const SurrogateDesign &design) const
  {
    Surrogate surrogate(design, 1, device);
    train_surrogate(surrogate, training, 1, {}, [](const StepRecord &) {});
    return surrogate;
  }

  Device device = available_devices().back();
  SurrogateTraining training{SurrogateLoss::all_grids, 120};
  Random random{5, Stream::test_plates};
};

TEST_F(Surrogates, TheKernelIsThatOfTheFieldsWhateverTheirLaw)
{
  for (const Stencil &law : {five_point_stencil, anisotropic, nine_point, drifting})
    EXPECT_LT(distance(learn_kernel(relax(PlateFamily().draw(20, 8, random), law), 0.01).stencil, law), 1e-10);
}

TEST_F(Surrogates, TheKernelsUncertaintyCoversItsErrorUnderNoise)
{
  for (const double noise : {1e-7, 1e-5, 1e-3})
  {
    Plates fields = relax(PlateFamily().draw(20, 8, random), anisotropic);
    for (Plate &field : fields)
      for (double &value : field.temperatures)
        value += noise * random.normal();
    const LearnedKernel kernel = learn_kernel(fields, 0.01);
    EXPECT_LT(distance(kernel.stencil, anisotropic), kernel.uncertainty);
    EXPECT_LT(kernel.uncertainty, 10 * noise);
  }
}

TEST_F(Surrogates, FieldsThatDoNotDetermineAKernelAreRefused)
{
  const std::vector<std::function<double(double, double)>> fields{
      [](double, double) { return 0; }, [](double, double) { return 7; },
      [](const double x, const double y) { return x * x - y * y; }, [&](double, double) { return random.normal(); }};
  for (const auto &value : fields)
  {
    Plate field{12, 12};
    for (unsigned k = 0; k < 144; ++k)
      field.temperatures.push_back(value(k % 12, std::floor(k / 12.0)));
    EXPECT_THAT([&] { learn_kernel({field}, 0.01); }, refuses("do not determine"));
  }
  EXPECT_THAT([&] { learn_kernel(PlateFamily().draw(1, 4, random), 0.01); }, refuses("at least 18"));
}

TEST_F(Surrogates, LearnWithoutLabelsForAnyLawSizeAndRange)
{
  for (const auto &[law, size] : {std::pair(five_point_stencil, 3U), std::pair(anisotropic, 21U),
                                  std::pair(nine_point, 32U), std::pair(drifting, 18U)})
  {
    const Surrogate surrogate = trained({Architecture::multigrid, size, {}, 1, 3, law});
    const Plates plates = PlateFamily{EdgeKind::profiles, -4000, 6000}.draw(3, size, random);
    const Plates fields = surrogate.predict(plates);
    const Plates truth = relax(plates, law);
    for (std::size_t k = 0; k < plates.size(); ++k)
    {
      EXPECT_LT(greatest_difference(fields[k], truth[k]), 2e-5 * 10000) << size;
      EXPECT_EQ(fields[k](0, 1), plates[k](0, 1));
    }
  }
}

TEST_F(Surrogates, GoOnFromACheckpoint)
{
  const SurrogateDesign design{Architecture::multigrid, 16, {}, 1, 3, five_point_stencil};
  nlohmann::json state;
  std::array<std::vector<double>, 2> losses;
  for (const bool resumes : {false, true})
  {
    const auto exchange_if = [&](const bool is_due, const Checkpointing::Exchange &exchange)
    {
      if (Checkpoint checkpoint(state, resumes); is_due)
        exchange(checkpoint);
    };
    Surrogate surrogate(design, 1, device);
    train_surrogate(surrogate, training, 1, {},
                    [&](const StepRecord &record) { losses.at(resumes ? 1 : 0).push_back(total(record.loss)); },
                    {[&](const auto &exchange) { exchange_if(resumes, exchange); },
                     [&](const auto &exchange) { exchange_if(!resumes && losses[0].size() == 20, exchange); }});
  }
  ASSERT_EQ(losses[1].size() + 20, losses[0].size());
  EXPECT_NEAR(losses[1][2] / losses[0][22], 1, 1e-2);
}

TEST_F(Surrogates, TheBoundHoldsAndIsTightForGoodAndBadFields)
{
  const SurrogateDesign design{Architecture::multigrid, 30, {}, 1, 3, five_point_stencil};
  const Plates plates = PlateFamily{EdgeKind::profiles}.draw(6, 30, random);
  const Plates truth = relax(plates, five_point_stencil);
  const Surrogate good = trained(design);
  const Surrogate untrained(design, 2, device);
  const Surrogate paper({Architecture::paper, 30, {}, 1, 3, five_point_stencil}, 1, device);
  for (const Surrogate *surrogate : {&good, &untrained, &paper})
  {
    const Plates fields = surrogate->predict(plates);
    const std::vector<double> bounds = surrogate->error_bounds(fields).value();
    for (std::size_t k = 0; k < plates.size(); ++k)
    {
      EXPECT_GE(bounds[k], greatest_difference(fields[k], truth[k]));
      EXPECT_LT(bounds[k] / greatest_difference(fields[k], truth[k]), surrogate == &untrained ? 1e4 : 10);
    }
  }
  const Stencil skewed{{{0.05, -0.25, -0.05}, {-0.25, 1, -0.25}, {-0.05, -0.25, 0.05}}};
  EXPECT_FALSE(Surrogate({Architecture::multigrid, 30, {}, 1, 3, skewed}, 1).error_bounds(plates));
}

TEST_F(Surrogates, ThePapersNetworkHasItsParametersLearnsAndSurvivesItsFile)
{
  EXPECT_EQ(Surrogate({Architecture::paper, 64, {}}, 1).n_weights(), 31470305U);
  training = {
      SurrogateLoss::mean_square, 40, 8, {{Supervision::kernel, {{12, 3e-3}}}, {Supervision::labels, {{12, 3e-3}}}}};
  const std::function<Plates(Plates)> label = [](const Plates &plates) { return relax(plates, five_point_stencil); };
  for (const auto &solve : {std::function<Plates(Plates)>(), label})
  {
    Surrogate surrogate({Architecture::paper, 16, {}, 2, 3, five_point_stencil}, 1, device);
    std::vector<double> losses;
    train_surrogate(surrogate, training, 1, solve,
                    [&](const StepRecord &record) { losses.push_back(total(record.loss)); });
    EXPECT_LT(losses.back(), losses.front() / 4);

    std::ostringstream bytes;
    save_surrogate(surrogate, bytes);
    const Plates plates = PlateFamily().draw(2, 16, random);
    EXPECT_LE(greatest_difference(load_surrogate(write("model.pt", bytes.str())).value().predict(plates)[1],
                                  surrogate.predict(plates)[1]),
              device == Device::cuda ? 0.5 : 0)
        << "a GPU's convolutions round to ten bits";
    EXPECT_THAT([&] { load_surrogate(write("cut.pt", bytes.str().substr(0, 5000))); }, refuses("not a whole"));
  }
}
} // namespace
} // namespace dealpinn
