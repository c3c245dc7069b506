#pragma once

#include "fe_reference/fitting/inverse_problem.h"
#include "plugin/output/text_table.h"
#include "plugin/parameters/run_plan.h"

// What the stages share that use PINN/Unknown parameters.
namespace dealpinn
{
const std::vector<UnknownParameter> &get_unknowns(const RunPlan &plan);

/// Throws an InputError at the entry `path` if there are no unknown parameters.
void require_unknowns(const RunPlan &plan, const std::string &path);

/// The problem of `plan` as a function of `unknowns`. Throws InputError.
InverseProblem make_inverse_problem(const RunPlan &plan, const std::vector<UnknownParameter> &unknowns);

double get_stated_value(const RunPlan &plan, const UnknownParameter &unknown);

/// The keys `parameters` and `inseparable` of results.json. With `knows_truth`, the stated values count as true.
Json describe_estimates(const Estimates &estimates, const RunPlan &plan, bool knows_truth);

/// The value and the standard error of an item of `parameters`.
std::string format_estimate(const Json &parameter);

/// The table for the results of a method that has the key `parameters`.
TextTable summarise_estimates(const std::string &title, const Json &method);
} // namespace dealpinn
