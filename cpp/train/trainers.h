// Each trains the tables of one kind of group from zero, and returns them.
#pragma once

#include "train/learner.h"

namespace pydfs {

Archive train_arcs(const Model& model, const Sample& sample, const Schedule& schedule);
// The model's arc groups must be trained already.
Archive train_siblings(const Model& model, const Sample& sample, const Schedule& schedule);
Archive train_labels(const Model& model, const Sample& sample, const Schedule& schedule);
Archive train_vine(const Model& model, const Sample& sample, const Schedule& schedule);

}  // namespace pydfs
