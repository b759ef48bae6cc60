#include "sparse/sparse_model.h"

#include <algorithm>
#include <stdexcept>

#include "sparse/sparse_scorer.h"

namespace pydfs {

SparseModel::SparseModel(const Archive& archive, Parts parts)
    : Model(archive, archive.text(array_name("table_bits", kArcGroup)).size()),
      tagger_(parts == kWhole ? std::make_shared<TaggerModel>(archive) : nullptr),
      tags_(archive),
      labels_(archive) {
  constexpr size_t kSize = LengthDictionary::kSize;
  const Span<const int16_t> lengths = archive.get<int16_t>("lengths", kDictionaries * kSize);
  // Arcs between neighbours are what guarantees every sentence a tree.
  check_model(*std::min_element(lengths.begin(), lengths.end()) >= 1, "an arc length is below 1");
  for (size_t at = 0; at < lengths.size(); at += kSize)
    dictionaries_.emplace_back(lengths.slice(at, kSize));
  for (GroupKind kind : {kArcGroup, kSiblingGroup, kLabelGroup, kVineGroup}) {
    groups_[kind] = load_groups(archive, kind, labels_.row_size(kind));
  }
  winner_weights_ = archive.get<int16_t>("winners.weights", size_t{1} << kWinnerTableBits);
}

std::unique_ptr<Scorer> SparseModel::make_scorer() const {
  return std::make_unique<SparseScorer>(*this);
}

SparseModel SparseModel::with_first_templates(size_t count) const {
  if (count == 0) throw std::invalid_argument("a model needs at least one template");
  SparseModel shortened = *this;
  for (GroupKind kind : {kArcGroup, kSiblingGroup}) {
    shortened.groups_[kind].clear();
    for (const Group& group : groups_[kind]) {
      if (count == 0) break;
      shortened.groups_[kind].push_back(group.first(std::min(count, group.size())));
      count -= shortened.groups_[kind].back().size();
    }
  }
  shortened.stages_ = shortened.groups_[kArcGroup].size();
  return shortened;
}

}  // namespace pydfs
