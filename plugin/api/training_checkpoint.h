#pragma once

#include "dealpinn/pinn.h"
#include "pinn/generic/generic_formulation.h"

namespace dealpinn
{
/// Saves to and resumes from `options.checkpoint_file`, unless that is empty. The first rank writes it, and all ranks
/// read it. Throws std::invalid_argument if the file exists, but is not a checkpoint of this problem and these options.
Checkpointing make_checkpointing(const GenericTrainingProblem &problem,
                                 const TrainingData &training_data,
                                 const TrainingOptions &options,
                                 const Ranks &ranks);
} // namespace dealpinn
