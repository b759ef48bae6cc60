#include "dense/network.h"

#include <algorithm>

#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr int kWidest = 1024;
constexpr size_t kMostLayers = 8, kMostEntityTags = 255;

bool is_width(int width, int unit) { return width > 0 && width <= kWidest && width % unit == 0; }

Network::Shape read_shape(const Archive& archive) {
  const Span<const int32_t> widths = archive.get<int32_t>("dense.shape", 5);
  const Network::Shape shape{widths[0], widths[1], widths[2], widths[3], widths[4]};
  check_model(is_width(shape.embedding, kPanel) && is_width(shape.vector, kPanel) &&
                  is_width(shape.key, kQuad) && shape.key < shape.vector &&
                  is_width(shape.label, kPanel) && is_width(shape.entity, kPanel),
              "its network has an impossible shape");
  return shape;
}

Buffer<uint8_t> read_bytes(const Archive& archive, const std::string& name, size_t size) {
  Buffer<uint8_t> bytes;
  for (const int8_t value : archive.get<int8_t>(name + ".weights", size))
    bytes.push_back(uint8_t(value + kZeroByte));
  return bytes;
}

}  // namespace

Lstm::Lstm(const Archive& archive, const std::string& name, int inputs, int width) : width(width) {
  const int size = 3 * width;
  const StoredMatrix recurrent(archive, name + ".recurrent", 2 * size, width, false);
  for (const int side : {0, 1}) {
    const StoredMatrix own = recurrent.rows(side * size, size);
    gates[side] = inputs == 0
                      ? Linear({own}, kGateShift)
                      : Linear({own, StoredMatrix(archive, name + ".inputs", 2 * size, inputs)
                                         .rows(side * size, size)},
                               kGateShift);
  }
}

EmbeddingIndex::EmbeddingIndex(Span<const uint32_t> keys) {
  check_model(keys.size() < 1 << 24, "it has too many embeddings");
  while (size_t{1} << (32 - shift_) < keys.size() + keys.size() / 2) --shift_;
  // A search never wraps around, so one that starts near the end needs room to run on.
  constexpr size_t kOverrun = 1024;
  slots_.resize((size_t{1} << (32 - shift_)) + kOverrun + 1);
  for (size_t row = 0; row < keys.size(); ++row) {
    size_t slot = keys[row] >> shift_;
    for (const size_t last = slot + kOverrun - 1; slots_[slot] != 0; ++slot) {
      if (slot == last) check_model(false, "its keys are not hashes");
    }
    slots_[slot] = uint64_t{row + 1} << 32 | keys[row];
  }
}

Network::Network(const Archive& archive, int label_count)
    : shape(read_shape(archive)),
      inventory(archive.text("dense.tags")),
      normalizer(archive),
      index(archive.get<uint32_t>("dense.keys")),
      embeddings(
          archive.get<int8_t>("dense.rows.weights",
                              (archive.get<uint32_t>("dense.keys").size() + 1) * shape.embedding)) {
  const auto stored = [&](const std::string& name, size_t outputs, int inputs) {
    return StoredMatrix(archive, name, static_cast<int>(outputs), inputs);
  };
  const Span<const int32_t> widths = archive.get<int32_t>("dense.widths");
  check_model(!widths.empty() && widths.size() <= kMostLayers, "it has too many layers, or none");
  for (const int width : widths) {
    check_model(is_width(width, kPanel), "a layer has an impossible width");
    const std::string number = std::to_string(layers.size());
    layers.push_back(
        {Lstm(archive, "dense.layers." + number, layers.empty() ? 0 : shape.vector, width),
         Linear({stored("dense.exits." + number, shape.vector, 2 * width)}, kExitShift)});
  }
  start = Linear({stored("dense.start", shape.vector, shape.embedding)}, kStartShift);
  first_gates =
      Linear({stored("dense.layers.0.inputs", 6 * widths[0], shape.embedding)}, kGateByteSumShift);
  word =
      Linear({stored("dense.word", kArcBins + inventory.coarse_tags(), shape.vector)}, kWordShift);
  morphology = read_morphology_layers(archive, inventory, shape.vector, kWordShift);

  root = read_bytes(archive, "dense.root", shape.vector);
  pair_bins = read_bytes(archive, "dense.pair_bins", kArcBins * shape.label);
  pair = Linear({stored("dense.pair", shape.label, 2 * (shape.vector - shape.key))}, kPairShift);
  labels = Linear({stored("dense.labels", label_count, shape.label)}, kChoiceShift);

  if (!archive.has("entities.tags")) return;
  const std::string_view names = archive.text("entities.tags");
  entity_tags = split(names, "\n");
  check_model(entity_tags.size() % 2 == 1 && entity_tags.size() <= kMostEntityTags &&
                  names.find_first_of("\t\r|") == names.npos &&
                  find_invalid_utf8(names) == names.npos,
              "its entity tags cannot be read");
  entity_layer = Lstm(archive, "entities.layer", shape.vector, shape.entity);
  entities =
      Linear({stored("entities.output", entity_tags.size(), 2 * shape.entity)}, kChoiceShift);
}

size_t Network::multiplications(size_t layer) const {
  const auto& [lstm, exit] = layers[layer];
  return lstm.gates[0].multiplications() + lstm.gates[1].multiplications() +
         exit.multiplications() + word.multiplications();
}

}  // namespace pydfs
