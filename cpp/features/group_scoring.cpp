// From atoms to keys, indices and scores.
#include <algorithm>
#include <numeric>

#include "base/prefetch.h"
#include "features/group.h"

namespace pydfs {
namespace {

// Indices are found for a batch before any weight is read, so that many misses overlap.
constexpr size_t kBatchIndices = 4096;
constexpr size_t kPartsAhead = 16;  // the prefetch distance

// Calls `run` with `count` as a constant, so that its loops unroll; or with `count` if over
// kMaxUnrolled.
template <size_t kMaxUnrolled, class Run>
void with_constant(size_t count, Run run) {
  if (count == kMaxUnrolled) return run(std::integral_constant<size_t, kMaxUnrolled>());
  if constexpr (kMaxUnrolled > 0) {
    with_constant<kMaxUnrolled - 1>(count, run);
  } else {
    run(count);
  }
}

// The positions that have this role in some part; or all, if there are parts enough.
Span<const uint16_t> named_words(const Context& context, Role role, Span<const Part> parts,
                                 GroupScratch& scratch) {
  const size_t positions = context.positions();
  uint16_t* named = room_for(scratch.named, positions + 1);
  size_t count = 0;
  if (parts.size() > 3 * positions) {
    for (const Extent sentence : context.sentences()) named[count++] = uint16_t(sentence.root);
    named[count++] = static_cast<uint16_t>(context.null_position());
    const Span<const uint16_t> words = context.word_positions();
    std::copy(words.begin(), words.end(), named + count);
    return {named, count + words.size()};
  }
  uint8_t* is_named = room_for(scratch.is_named, positions);
  std::fill_n(is_named, positions, 0);
  for (const Part& part : parts) {
    const uint16_t word = named[count] = part.word[role];
    count += 1 - is_named[word];
    is_named[word] = 1;
  }
  return {named, count};
}

}  // namespace

inline void Group::fill_keys(const Context& context, Role role, Span<const Part> parts,
                             GroupScratch& scratch) const {
  const size_t blocks = blocks_.size(), positions = context.positions();
  const Span<const uint16_t> words = named_words(context, role, parts, scratch);
  Lanes* out = room_for(scratch.keys[role], positions * blocks);
  const uint32_t* table = context.atoms(0);
  for (size_t b = 0; b < blocks; ++b, out += positions) {
    const U32x8 salt = role == kModifierRole ? blocks_[b].salt.v : U32x8{};
    const Term* terms = blocks_[b].word_terms[role].data();
    with_constant<10>(blocks_[b].word_terms[role].size(), [&](auto count) {
      for (const size_t word : words) {
        const uint32_t* atoms = table + word * kWordAtoms;
        U32x8 key = salt;
        for (size_t at = 0; at < count; ++at) key += terms[at].factors.v * atoms[terms[at].source];
        out[word].v = key;
      }
    });
  }
}

// `keys_of(b)` gives a function from a part to its summed keys in block b.
template <class KeysOf>
uint32_t* Group::fill_indices(const Context& context, Span<const Part> parts, GroupScratch& scratch,
                              KeysOf keys_of) const {
  const size_t count = parts.size(), blocks = blocks_.size();
  const U32x8 shift = U32x8{} + shift_;
  uint32_t* arc_atoms = room_for(scratch.arc_atoms, kArcAtoms * count);
  for (ArcAtom atom : arc_atoms_) context.arc_atom(atom, parts, arc_atoms + atom * count);
  scratch.stopwatch.lap(kArcAtomValues);
  uint32_t* indices = room_for(scratch.indices, (count + kPartsAhead) * stride());
  for (size_t b = 0; b < blocks; ++b) {
    const Block& block = blocks_[b];
    const U32x8 mask = block.mask.v;
    const auto key_of = keys_of(b);
    with_constant<3>(block.arc_terms.size(), [&](auto terms) {
      U32x8 factors[kArcAtoms];
      const uint32_t* values[kArcAtoms];
      for (size_t at = 0; at < terms; ++at) {
        factors[at] = block.arc_terms[at].factors.v;
        values[at] = arc_atoms + block.arc_terms[at].source * count;
      }
      uint32_t* out = indices + b * kLanes;
      for (size_t i = 0; i < count; ++i, out += blocks * kLanes) {
        const Part& part = parts[i];
        U32x8 index = (key_of(part) >> shift) + block.by_distance[part.distance].v;
        for (size_t at = 0; at < terms; ++at) index += factors[at] * values[at][i];
        store(out, index & mask);
      }
    });
  }
  scratch.stopwatch.lap(kIndices);
  return indices;
}

const uint32_t* Group::indices(const Context& context, Span<const Part> parts,
                               GroupScratch& scratch) const {
  const uint32_t* table = context.atoms(0);
  return vectorised([&] {
    return fill_indices(context, parts, scratch, [&](size_t b) {
      const auto& terms = blocks_[b].word_terms;
      const std::array<Span<const Term>, kRoles> by_role = {terms[0], terms[1], terms[2]};
      return [=, salt = blocks_[b].salt.v](const Part& part) {
        U32x8 key = salt;
        for (int role = 0; role < kRoles; ++role) {
          const ptrdiff_t row = part.word[role] * kWordAtoms;
          for (const Term& term : by_role[role]) key += term.factors.v * table[row + term.source];
        }
        return key;
      };
    });
  });
}

// Plain loads: a gather instruction is no faster on current CPUs, and far slower on some.
inline void Group::add_weights(const Context& context, Span<const Part> parts,
                               const uint32_t* indices, int32_t* scores) const {
  const Weight* weights = weights_.data();
  const size_t step = stride();
  const int32_t unit = unit_;
  const auto add_lanes_from = [&](size_t first, auto lanes, auto prefetching) {
    const uint32_t* found = indices + first;
    const size_t ahead = kPartsAhead * step;
    for (size_t i = 0; i < parts.size(); ++i, found += step) {
      int32_t total = 0;
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (prefetching) prefetch_line(weights + found[ahead + lane]);
        total += weights[found[lane]];
        asm("" : "+r"(total));  // Stops the compiler from turning the loads into vector inserts.
      }
      scores[i] += unit * total;
    }
  };
  // A group of one block comes first, as a rule, and finds its weights in the cache.
  const bool prefetching = step > kLanes;
  for (size_t at = 0; prefetching && at < std::min(kPartsAhead, parts.size()) * step; ++at) {
    prefetch_line(weights + indices[at]);
  }
  for (size_t first = 0; first < singles_; first += kLanes) {
    with_constant<kLanes>(std::min<size_t>(singles_ - first, kLanes), [&](auto lanes) {
      prefetching ? add_lanes_from(first, lanes, std::true_type())
                  : add_lanes_from(first, lanes, std::false_type());
    });
  }
  if (singles_ == size()) return;
  with_constant<3>(size() - singles_, [&](auto rows) {
    const uint32_t* found = indices + singles_;
    for (size_t i = 0; i < parts.size(); ++i, found += step) {
      const I8x16 present = context.classes_between(parts[i]);
      LaneSum total;
      for (size_t row = 0; row < rows; ++row) {
        prefetch_line(weights + found[kPartsAhead * step + row]);
        total.add(load<I8x16>(weights + found[row]) & present);
      }
      scores[i] += unit * total.value();
    }
  });
}

void Group::score(const Context& context, Span<const Part> parts, int32_t* scores,
                  GroupScratch& scratch) const {
  const size_t positions = context.positions(), batch_size = kBatchIndices / stride() + 1;
  const auto with_roles = [&](auto roles) {
    for (int role = 0; role < roles; ++role) fill_keys(context, Role(role), parts, scratch);
    scratch.stopwatch.lap(kKeys);
    for (size_t first = 0; first < parts.size(); first += batch_size) {
      const Span<const Part> batch = parts.slice(first, std::min(batch_size, parts.size() - first));
      const uint32_t* found = fill_indices(context, batch, scratch, [&](size_t b) {
        const Lanes* by_role[roles];
        for (int role = 0; role < roles; ++role)
          by_role[role] = scratch.keys[role].data() + b * positions;
        return [=](const Part& part) {
          U32x8 key = {};
          for (int role = 0; role < roles; ++role) key += by_role[role][part.word[role]].v;
          return key;
        };
      });
      add_weights(context, batch, found, scores + first);
      scratch.stopwatch.lap(kGathers);
    }
  };
  if (reads_sibling_) return vectorised([&] { with_roles(std::integral_constant<int, kRoles>()); });
  vectorised([&] { with_roles(std::integral_constant<int, kSiblingRole>()); });
}

void Group::fetch_for(size_t parts) const {
  constexpr size_t kLine = 64, kLookUpsInLine = 4;
  if (parts * size() < kLookUpsInLine * weights_.size() / kLine) return;
  for (size_t at = 0; at < weights_.size(); at += kLine) asm("" : : "r"(weights_[at]));
}

int32_t Group::contribution(const Context& context, const Part& part, size_t lane,
                            uint32_t index) const {
  if (lane < singles_) return unit_ * weights_[index];
  LaneSum total;
  total.add(load<I8x16>(&weights_[index]) & context.classes_between(part));
  return unit_ * total.value();
}

}  // namespace pydfs
