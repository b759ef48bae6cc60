// He, Daumé and Eisner's loop. Every selection and every scorer, in training and in use, runs this.
#pragma once

#include "cascade/batch.h"

namespace pydfs {

// `steps` is a `Steps`, or something that wraps one to watch it.
template <class AnySteps>
void parse_round(Span<Batch> round, size_t stages, AnySteps& steps) {
  for (size_t stage = 0; stage < stages; ++stage) {
    for (Batch& batch : round) {
      if (stage == 0) steps.propose(batch);  // Every candidate arc starts undetermined.
      steps.score(stage, batch);             // Add this stage's features to those that still are.
      steps.settle(stage, batch);            // Some win, and some lose.
    }
  }
  for (Batch& batch : round) steps.decode(batch);  // Find the best tree among the survivors,
  for (Batch& batch : round) steps.label(batch);   // and label it.
}

}  // namespace pydfs
