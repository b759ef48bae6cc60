#include "dense/morphology_layer.h"

#include <algorithm>
#include <unordered_map>

namespace pydfs {
namespace {

constexpr int kMaxAttributesOfTag = 8192;  // This keeps a tag's score within 29 bits.

std::vector<MorphologyLayer> read_whole_tags(const Archive& archive, const TagInventory& inventory,
                                             int inputs, int shift) {
  const StoredMatrix all(archive, "dense.full_tags", int(inventory.tags().size()), inputs);
  std::vector<MorphologyLayer> layers(inventory.coarse_tags());
  for (int coarse = 0; coarse < int(layers.size()); ++coarse) {
    layers[coarse].output =
        Linear({all.rows(inventory.first(coarse), int(inventory.size(coarse)))}, shift);
  }
  return layers;
}

// Adds up the two halves of a list of scores, and never makes the same partial sum twice.
class SumPlanner {
 public:
  explicit SumPlanner(MorphologyLayer& layer) : layer_(layer) {}

  MorphologyLayer::Sum halves(Span<const int> scores) {
    const size_t half = scores.size() / 2;
    return {place_of(scores.slice(0, half)), place_of(scores.slice(half, scores.size() - half))};
  }

 private:
  int place_of(Span<const int> scores) {
    if (scores.size() <= 1) return scores.empty() ? 0 : scores[0];
    const MorphologyLayer::Sum sum = halves(scores);
    const int next = 1 + layer_.output.outputs() + int(layer_.partial_sums.size());
    const auto [entry, is_new] = places_.try_emplace(int64_t{sum.left} << 32 | sum.right, next);
    if (is_new) layer_.partial_sums.push_back(sum);
    return entry->second;
  }

  MorphologyLayer& layer_;
  std::unordered_map<int64_t, int> places_;
};

// Copies the rows that some tags use, so that a word pays for no other attribute.
MorphologyLayer layer_for_tags(const StoredMatrix& all, Span<const int32_t> attributes,
                               Span<const int32_t> starts, int shift) {
  std::unordered_map<int, int> place_of;
  std::vector<int8_t> weights;
  std::vector<int32_t> bias;
  std::vector<int> places;
  for (const int attribute : attributes.slice(starts[0], starts[starts.size() - 1] - starts[0])) {
    const auto [entry, is_new] = place_of.try_emplace(attribute, 1 + int(bias.size()));
    if (is_new) {
      const StoredMatrix row = all.rows(attribute, 1);
      weights.insert(weights.end(), row.weights.begin(), row.weights.end());
      bias.push_back(row.bias[0]);
    }
    places.push_back(entry->second);
  }
  const StoredMatrix used({weights.data(), weights.size()}, {bias.data(), bias.size()},
                          int(bias.size()));
  MorphologyLayer layer;
  layer.output = Linear({used}, shift);
  SumPlanner planner(layer);
  for (size_t tag = 0; tag + 1 < starts.size(); ++tag) {
    const size_t count = starts[tag + 1] - starts[tag];
    layer.tags.push_back(planner.halves({&places[starts[tag] - starts[0]], count}));
  }
  return layer;
}

}  // namespace

std::vector<MorphologyLayer> read_morphology_layers(const Archive& archive,
                                                    const TagInventory& inventory, int inputs,
                                                    int shift) {
  if (!archive.has("morphology.starts")) return read_whole_tags(archive, inventory, inputs, shift);
  const int count = int(archive.get<int32_t>("morphology.output.bias").size());
  const StoredMatrix all(archive, "morphology.output", count, inputs);
  const auto attributes = archive.get<int32_t>("morphology.attributes");
  const auto starts = archive.get<int32_t>("morphology.starts", inventory.tags().size() + 1);
  bool valid = starts[0] == 0 && size_t(starts[starts.size() - 1]) == attributes.size();
  for (size_t tag = 0; tag + 1 < starts.size(); ++tag) {
    const int64_t size = int64_t{starts[tag + 1]} - starts[tag];
    valid &= size > 0 && size <= kMaxAttributesOfTag;
  }
  for (const int attribute : attributes) valid &= attribute >= 0 && attribute < count;
  check_model(valid, "the attributes of its tags cannot be read");

  std::vector<MorphologyLayer> layers;
  for (int coarse = 0; coarse < int(inventory.coarse_tags()); ++coarse) {
    const auto own_starts = starts.slice(inventory.first(coarse), inventory.size(coarse) + 1);
    layers.push_back(layer_for_tags(all, attributes, own_starts, shift));
  }
  return layers;
}

}  // namespace pydfs
