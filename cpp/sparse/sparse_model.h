// A model of hashed templates. Each stage is a group of them, with a table of weights.
#pragma once

#include <array>

#include "cascade/model.h"
#include "features/stored_groups.h"
#include "sparse/label_set.h"
#include "sparse/length_dictionary.h"
#include "sparse/tagger.h"

namespace pydfs {

constexpr int kWinnerTableBits = 18;

class SparseModel : public Model {
 public:
  // Throws ModelError. In training the tagger is apart, and the words come encoded.
  enum Parts { kWhole, kWithoutTagger };
  explicit SparseModel(const Archive& archive, Parts parts = kWhole);

  std::unique_ptr<Scorer> make_scorer() const override;

  const TaggerModel* tagger() const { return tagger_.get(); }
  const TagSet& tags() const { return tags_; }
  const std::vector<Group>& groups(GroupKind kind) const { return groups_[kind]; }
  std::vector<Group>& mutable_groups(GroupKind kind) { return groups_[kind]; }
  const LengthDictionary& dictionary(int number) const { return dictionaries_[number]; }
  const LabelSet& labels() const { return labels_; }
  Span<const int16_t> winner_weights() const { return winner_weights_; }

  // Static selection: the same weights, with only the first `count` arc templates.
  SparseModel with_first_templates(size_t count) const;

 private:
  std::shared_ptr<const TaggerModel> tagger_;
  TagSet tags_;
  LabelSet labels_;
  std::array<std::vector<Group>, kParserGroups> groups_;
  Span<const int16_t> winner_weights_;
  std::vector<LengthDictionary> dictionaries_;
};

}  // namespace pydfs
