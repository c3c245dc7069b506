#include "tests/learning/autograd.h"
#include "tests/scratch.h"

#include "pinn/network/fused_network.h"

namespace dealpinn
{
namespace
{
class FusedNetwork : public testing::TestWithParam<std::tuple<ActivationKind, unsigned, unsigned>>
{
public:
  template <typename Real>
  void check(const double tolerance)
  {
    const auto [kind, dim, order] = GetParam();
    const Model model = random_model(dim, kind);
    const std::vector<Point> points = random_points(points_per_tile - 1, dim);
    const torch::Tensor theta = torch::tensor(model.parameters, torch::kDouble).requires_grad_();
    const torch::Tensor expected = jets_of(model, theta, points, order);
    const torch::Tensor adjoints = torch::arange(expected.numel(), torch::kDouble).sin().view(expected.sizes());

    const JetShape shape{dim, order};
    const std::size_t n_input_jets = shape.n_channels() * model.inputs.size();
    std::vector<Real> inputs(points.size() * n_input_jets);
    for (std::size_t i = 0; i < points.size(); ++i)
      map_inputs(model.inputs, points[i], shape, &inputs[i * n_input_jets]);

    for (const Kernels<Real> &kernels : available_kernels<Real>())
    {
      PackedNetwork<Real> packed(model.network, kernels);
      packed.load(model.parameters.data());
      NetworkTile<Real> tile(packed, dim);
      const double *jets = tile.forward(inputs.data(), points.size(), order);
      EXPECT_LT(mismatch({jets, jets + expected.numel()}, expected), tolerance) << kernels.name;

      std::vector<double> gradient(model.parameters.size());
      for (std::size_t part = 0; part < packed.parts.size(); ++part)
      {
        ASSERT_TRUE(tile.backward(part, adjoints.data_ptr<double>(), adjoints.stride(0)));
        std::vector<Real> packed_gradient(packed.parts[part].values.size());
        tile[part].gradient(0, points.size(), false, packed_gradient.data());
        packed.parts[part].unpack_gradient(packed_gradient.data(), gradient.data());
      }
      EXPECT_LT(mismatch(gradient, gradient_of(expected * adjoints, theta)), tolerance) << kernels.name;
    }
  }
};

TEST_P(FusedNetwork, AgreesWithAutogradOnEveryInstructionSet)
{
  check<double>(1e-12);
  check<float>(2e-5);
}

INSTANTIATE_TEST_SUITE_P(All,
                         FusedNetwork,
                         testing::Combine(testing::ValuesIn(all_activations),
                                          testing::Values(1U, 2U, 3U),
                                          testing::Values(0U, 1U, 2U)));

TEST(Jets, FormulasServeTensors)
{
  const torch::Tensor x = torch::linspace(-1, 1, 9, torch::kDouble).requires_grad_();
  const torch::Tensor zero = torch::zeros_like(x);
  const Jet<torch::Tensor, 2, 2> square{x * x, 2 * x, zero, zero + 2, zero, zero};
  const auto jet = compose<2, 2>(tanh_derivatives(square[0].tanh(), zero + 1), square);
  EXPECT_TRUE(jet[3].allclose(gradient_of(gradient_of((x * x).tanh(), x), x)));
}

TEST(Kernels, MultiplyRandomShapes)
{
  Random random(3, Stream::weights);
  const auto size = [&](const double greatest) { return 1 + static_cast<std::size_t>(random.uniform() * greatest); };
  for (const Kernels<double> &kernels : available_kernels<double>())
    for (unsigned trial = 0; trial < 50; ++trial)
    {
      const std::size_t m = size(30);
      const std::size_t n = kernels.padded(size(90));
      const std::size_t k = size(20);
      const auto matrix = [](const std::size_t rows, const std::size_t columns)
      {
        return torch::arange(static_cast<std::int64_t>(rows * columns), torch::kDouble)
            .cos()
            .view({static_cast<std::int64_t>(rows), -1});
      };
      const torch::Tensor a = matrix(k, m);
      const torch::Tensor b = matrix(k, n);
      const torch::Tensor c = matrix(m, n);
      const torch::Tensor expected = c + a.t().matmul(b);
      kernels.multiply({m, n, k, a.data_ptr<double>(), 1, m, b.data_ptr<double>(), n, c.data_ptr<double>(), n, true});
      EXPECT_TRUE(c.allclose(expected)) << kernels.name << ' ' << m << ' ' << n << ' ' << k;
    }
}

using ModelFile = Scratch;

TEST_F(ModelFile, KeepsTheModelAndRefusesDamage)
{
  Model model = random_model(2, ActivationKind::rowdy);
  model.fields = {{"ux", 0, 2.5, 0, 1}, {"T", 2, 80, 393}};
  model.domain = {random_points(9, 2), {{0, 1, 2, 3, 4, 5, 6, 7, 8}}};
  std::ostringstream bytes;
  save_model(model, bytes);
  const Model loaded = load_model(write("model.pt", bytes.str()));
  const std::vector<Point> points = random_points(20, 2);
  EXPECT_EQ(predict(loaded, points), predict(model, points));
  EXPECT_EQ(loaded.domain.points, model.domain.points);

  const torch::Tensor jets = jets_of(model, torch::tensor(model.parameters, torch::kDouble), points, 1);
  EXPECT_LT(mismatch(predict(loaded, points)[0], 2.5 * jets.select(1, 2).select(1, 0)), 1e-12);
  EXPECT_LT(mismatch(predict(loaded, points)[1], 393 + 80 * jets.select(1, 0).select(1, 2)), 1e-12);
  EXPECT_THAT([&] { load_model(write("cut.pt", bytes.str().substr(0, 2000))); }, refuses("cut.pt", "not a whole"));
}

TEST_F(ModelFile, KeepsAPeriodicModelOnAnInterval)
{
  Model model = random_model(1, ActivationKind::tanh);
  model.fields = {{"u", 1, 2, 3}};
  model.domain = {random_points(3, 1), {{0, 1, 2}}};
  std::ostringstream bytes;
  save_model(model, bytes);
  const Model loaded = load_model(write("model.pt", bytes.str()));
  EXPECT_EQ(predict(loaded, random_points(20, 1), 0U), predict(model, random_points(20, 1), 0U));
  EXPECT_EQ(loaded.domain.cells, model.domain.cells);
}
} // namespace
} // namespace dealpinn
