#pragma once

// Without NDEBUG, uBLAS would throw for an ill-conditioned matrix, which inseparable parameters give on purpose.
#define BOOST_UBLAS_TYPE_CHECK 0
#include <boost/numeric/ublas/lu.hpp>

#include <cmath>

// Dense algebra on a few unknown parameters.
namespace dealpinn
{
namespace ublas = boost::numeric::ublas;
// The default storage of Boost 1.74 does not compile as C++20, which LibTorch 2 needs.
using SmallVector = ublas::vector<double, std::vector<double>>;
using SmallMatrix = ublas::matrix<double, ublas::row_major, std::vector<double>>;

/// (matrix + shift × 1)⁻¹, by LU factorisation with partial pivoting. All entries are NaN if that matrix is singular.
inline SmallMatrix shifted_inverse(SmallMatrix matrix, const double shift)
{
  SmallMatrix inverse = ublas::identity_matrix<double>(matrix.size1());
  matrix += shift * inverse;
  ublas::permutation_matrix<std::size_t, std::vector<std::size_t>> pivots(matrix.size1());
  if (ublas::lu_factorize(matrix, pivots) != 0)
    return std::nan("") * inverse;
  ublas::lu_substitute(matrix, pivots, inverse);
  return inverse;
}

inline std::vector<std::vector<double>> rows_of(const SmallMatrix &matrix)
{
  std::vector<std::vector<double>> rows(matrix.size1());
  for (std::size_t k = 0; k < rows.size(); ++k)
    rows[k].assign(&matrix(k, 0), &matrix(k, 0) + matrix.size2());
  return rows;
}
} // namespace dealpinn
