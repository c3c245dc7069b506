#include "fe_reference/solvers/factorisation.h"

#include "fe_reference/base/errors.h"

#include <Epetra_Import.h>
#include <dmumps_c.h>

#include <cmath>
#include <exception>
#include <list>
#include <utility>

namespace dealpinn
{
namespace
{
constexpr MUMPS_INT max_extra_percent = 900;

/// More pivots were delayed than the analysis had left room for.
bool lacks_workspace(const MUMPS_INT status)
{
  return status == -8 || status == -9 || status == -17 || status == -20;
}

Epetra_Map whole_on_first_rank(const MatrixBlock &matrix)
{
  using Index = dealii::TrilinosWrappers::types::int_type;
  const Epetra_Comm &ranks = matrix.trilinos_matrix().Comm();
  return {static_cast<Index>(matrix.m()), ranks.MyPID() == 0 ? static_cast<int>(matrix.m()) : 0, Index{0}, ranks};
}

/// MUMPS's JOB = -2 is collective, so it would block a rank that unwinds its stack alone. An instance that is destroyed
/// by an exception waits here until the same ranks construct the next one, which shows that all of them had thrown.
std::list<std::pair<MPI_Group, DMUMPS_STRUC_C>> deferred_instances;

void release_deferred_instances(MPI_Comm communicator, MPI_Group group)
{
  for (auto instance = deferred_instances.begin(); instance != deferred_instances.end();)
  {
    int comparison = MPI_UNEQUAL;
    MPI_Group_compare(group, instance->first, &comparison);
    if (comparison != MPI_IDENT)
    {
      ++instance;
      continue;
    }
    instance->second.comm_fortran = MPI_Comm_c2f(communicator); // its own may have been freed
    dmumps_c(&instance->second);
    MPI_Group_free(&instance->first);
    instance = deferred_instances.erase(instance);
  }
}
} // namespace

/// Reads the values where Epetra keeps them. Trilinos's own interface, Amesos, copies the matrix between the ranks for
/// each factorisation, which costs as much as two ranks gain.
class Factorisation::Mumps
{
public:
  explicit Mumps(const MatrixBlock &matrix_)
      : matrix(matrix_.trilinos_matrix()), on_first_rank(whole_on_first_rank(matrix_), 1),
        gathering(on_first_rank.Map(), matrix.RowMap())
  {
    MPI_Comm_group(matrix_.get_mpi_communicator(), &group);
    release_deferred_instances(matrix_.get_mpi_communicator(), group);
    state.comm_fortran = MPI_Comm_c2f(matrix_.get_mpi_communicator());
    state.par = 1; // the first rank works too
    run(Job::start);
    control(1) = control(2) = control(3) = -1; // no printing
    control(7) = 2;    // the ordering AMF, which, unlike SCOTCH, gives the same result in every run
    control(8) = 7;    // rows and columns are scaled anew for each factorisation
    control(14) = 100; // percent of extra memory for the delayed pivots of a saddle point
    control(18) = matrix.Comm().NumProc() > 1 ? 3 : 0; // each rank gives its own rows

    rows.reserve(matrix.NumMyNonzeros());
    columns.reserve(matrix.NumMyNonzeros());
    for (int row = 0; row < matrix.NumMyRows(); ++row)
    {
      int n_entries = 0;
      int *indices = nullptr;
      matrix.Graph().ExtractMyRowView(row, n_entries, indices);
      rows.insert(rows.end(), n_entries, static_cast<MUMPS_INT>(matrix.GRID64(row) + 1));
      for (int k = 0; k < n_entries; ++k)
        columns.push_back(static_cast<MUMPS_INT>(matrix.GCID64(indices[k]) + 1));
    }
    state.n = static_cast<MUMPS_INT>(matrix.NumGlobalRows64());
    state.nnz = state.nnz_loc = static_cast<MUMPS_INT8>(rows.size());
    state.irn = state.irn_loc = rows.data();
    state.jcn = state.jcn_loc = columns.data();
  }
  Mumps(const Mumps &) = delete;
  Mumps &operator=(const Mumps &) = delete;

  ~Mumps()
  {
    if (std::uncaught_exceptions() > 0 && on_first_rank.Comm().NumProc() > 1)
    {
      state.job = static_cast<MUMPS_INT>(Job::end);
      deferred_instances.emplace_back(group, state);
      return;
    }
    attempt(Job::end);
    MPI_Group_free(&group);
  }

  void factorise()
  {
    int *offsets = nullptr;
    int *indices = nullptr;
    if (matrix.ExtractCrsDataPointers(offsets, indices, state.a) != 0)
      throw std::logic_error("A matrix must be compressed before it is factorised.");
    state.a_loc = state.a;
    if (!std::exchange(is_analysed, true))
      run(Job::analyse);
    while (lacks_workspace(attempt(Job::factorise)) && control(14) < max_extra_percent)
      control(14) *= 3;
    check(state.infog[0] >= 0);
  }

  void substitute(VectorBlock &solution, const VectorBlock &right_hand_side)
  {
    on_first_rank.Import(right_hand_side.trilinos_vector(), gathering, Insert);
    state.rhs = on_first_rank.Values();
    run(Job::solve);
    solution.trilinos_vector().Export(on_first_rank, gathering, Insert);
    check(std::isfinite(solution.l2_norm()));
  }

private:
  enum class Job
  {
    end = -2,
    start = -1,
    analyse = 1,
    factorise = 2,
    solve = 3
  };

  /// ICNTL, counted as in the manual.
  MUMPS_INT &control(const unsigned number) { return state.icntl[number - 1]; }

  /// Returns INFOG(1), which is the same on all ranks, and negative after an error.
  MUMPS_INT attempt(const Job job)
  {
    state.job = static_cast<MUMPS_INT>(job);
    dmumps_c(&state);
    return state.infog[0];
  }

  void run(const Job job) { check(attempt(job) >= 0); }

  void check(const bool has_succeeded) const
  {
    const MUMPS_INT status = state.infog[0];
    const bool lacks_memory = status == -5 || status == -7 || status == -13 || lacks_workspace(status);
    if (!has_succeeded)
      throw SolveError("The linear solver failed (MUMPS status " + std::to_string(status) + "). " +
                       (lacks_memory ? "Its memory has run out. Take a coarser mesh, or more machines."
                                     : "Do the boundary conditions determine the solution?"));
  }

  const Epetra_CrsMatrix &matrix;
  Epetra_MultiVector on_first_rank; ///< the right-hand side, and then the solution
  Epetra_Import gathering;
  std::vector<MUMPS_INT> rows, columns; ///< of each own entry, from 1
  DMUMPS_STRUC_C state{};
  MPI_Group group = MPI_GROUP_NULL;
  bool is_analysed = false;
};

Factorisation::Factorisation(const MatrixBlock &matrix) : mumps(std::make_unique<Mumps>(matrix)) {}

Factorisation::~Factorisation() = default;

void Factorisation::factorise()
{
  mumps->factorise();
}

void Factorisation::substitute(VectorBlock &solution, const VectorBlock &right_hand_side) const
{
  mumps->substitute(solution, right_hand_side);
}
} // namespace dealpinn
