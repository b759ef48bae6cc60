// A model with a small neural network. Each stage is one of its layers.
#pragma once

#include "cascade/model.h"
#include "dense/network.h"
#include "morphology/lemmatizer.h"
#include "ud/label_rules.h"

namespace pydfs {

class DenseModel : public Model {
 public:
  // Throws ModelError.
  explicit DenseModel(const Archive& archive)
      : Model(archive, archive.get<int32_t>("dense.widths").size()),
        network(archive, static_cast<int>(label_names().size())),
        lemmas(archive),
        rules(label_names(), archive.get<uint8_t>("labels.sides", label_names().size()),
              network.inventory, lemmas.auxiliaries()) {}

  std::unique_ptr<Scorer> make_scorer() const override;
  bool finds_entities() const override { return !network.entity_tags.empty(); }

  const Network network;
  const LemmaModel lemmas;
  const LabelRules rules;
};

}  // namespace pydfs
