#pragma once

#include "sparse/sparse_model.h"
#include "train/common/learner.h"

namespace pydfs {

// `base` holds the word classes and the lemmas, and comes back with the tagger.
Archive train_tagger(const Archive& base, const Sample& sample, std::string_view templates,
                     const Schedule& schedule);

// Each trains the parser's tables of one kind from zero, and returns them.
Archive train_arcs(const SparseModel& model, const Sample& sample, const Schedule& schedule);
// The model's arc groups must be trained already.
Archive train_siblings(const SparseModel& model, const Sample& sample, const Schedule& schedule);
Archive train_labels(const SparseModel& model, const Sample& sample, const Schedule& schedule);
Archive train_vine(const SparseModel& model, const Sample& sample, const Schedule& schedule);

}  // namespace pydfs
