#include "features/group.h"

#include <algorithm>

#include "base/hash.h"

namespace pydfs {
namespace {

// Indices are found for a batch before any weight is read, so that many misses overlap.
constexpr size_t kBatchIndices = 2048;
constexpr size_t kTableAlignment = 64;  // weights in a cache line

template <class Term>
Lanes& factors_for(std::vector<Term>& terms, int source) {
  for (Term& term : terms) {
    if (term.source == source) return term.factors;
  }
  return terms.emplace_back(Term{{}, source}).factors;
}

int32_t add_lanes(const I16x16& vector) {
  int16_t values[kBetweenClasses];
  store(values, vector);
  int16_t total = 0;
#pragma GCC unroll 1
  for (int16_t value : values) total = static_cast<int16_t>(total + value);
  return total;
}

// Cache misses are most of the cost, so one `upos` of a template steps through neighbouring
// weights instead of being hashed. Best is one that is all the template asks of its word: then
// every arc of the other word reads the same cache line.
const Template::WordTerm* dense_term(const Template& source) {
  const Template::WordTerm* best = nullptr;
  size_t fewest = source.words.size() + 1;
  for (const Template::WordTerm& term : source.words) {
    const size_t same_word = std::count_if(source.words.begin(), source.words.end(),
                                           [&](auto& other) { return other.role == term.role; });
    if (term.atom == kAtomUpos && same_word < fewest) best = &term, fewest = same_word;
  }
  return best;
}

}  // namespace

Group::Group(std::vector<Template> templates, int table_bits, uint32_t row_size)
    : templates_(std::move(templates)),
      shift_(32 - table_bits),
      unit_(size() <= 4    ? 16
            : size() <= 16 ? 8
                           : 4),
      row_size_(row_size) {
  singles_ = std::stable_partition(templates_.begin(), templates_.end(),
                                   [](const Template& t) { return !t.between_tags; }) -
             templates_.begin();
  blocks_.resize((size() + kLanes - 1) / kLanes, Block{});
  size_t overhang = 0;
  for (size_t lane = 0; lane < size(); ++lane) {
    compile(lane);
    overhang = std::max<size_t>(overhang, (templates_[lane].variants() + 1) * row_size);
  }
  table_size_ = (size_t{1} << table_bits) + (overhang / kTableAlignment + 1) * kTableAlignment;
}

void Group::compile(size_t index) {
  const Template& source = templates_[index];
  Block& block = blocks_[index / kLanes];
  const size_t lane = index % kLanes;
  const uint32_t seed = hash_text(source.text);
  block.salt.v[lane] = seed;
  const Template::WordTerm* dense = row_size_ == 1 ? dense_term(source) : nullptr;
  uint32_t term_number = 0;
  for (const Template::WordTerm& term : source.words) {
    const auto [role, offset, atom] = term;
    const int column = offset * kWordAtoms + (&term == dense ? kAtomTagClass : atom);
    factors_for(block.word_terms[role], column).v[lane] =
        &term == dense ? source.variants() << shift_ : hash_pair(seed, ++term_number) | 1;
    reads_head_ |= role == kHeadRole;
    reads_sibling_ |= role == kSiblingRole;
  }
  uint32_t step = source.between_tags ? kBetweenClasses : row_size_;
  for (ArcAtom atom : source.arc_atoms) {
    factors_for(block.arc_terms, atom).v[lane] = step;
    step *= kArcAtomInfo[atom].values;
    reads_head_ = true;
    if (!std::count(arc_atoms_.begin(), arc_atoms_.end(), atom)) arc_atoms_.push_back(atom);
  }
  for (uint32_t code = 0; code < kDistanceCodes; ++code) {
    block.by_distance[code].v[lane] = code % source.distance_values * step;
  }
  reads_tree_ |= source.reads_tree();
  set_active(index, true);
}

Group Group::first(size_t count) const {
  Group shortened({templates_.begin(), templates_.begin() + count}, table_bits(), row_size_);
  shortened.set_weights(weights_);
  shortened.unit_ = unit_;
  return shortened;
}

void Group::set_active(size_t lane, bool active) {
  // Rows of `between.tags` are aligned, so that each lies in one cache line.
  const uint32_t mask = lane < singles_ ? ~0u : ~uint32_t{kBetweenClasses - 1};
  blocks_[lane / kLanes].mask.v[lane % kLanes] = active ? mask : 0;
}

template <class Words>
void Group::fill_keys(const Context& context, Role role, size_t count, Words word_at,
                      Keys& keys) const {
  const size_t blocks = blocks_.size();
  Lanes* out = room_for(keys.by_role[role], context.positions() * blocks);
  const uint32_t* table = context.atoms(0);
  vectorised([&] {
    for (size_t b = 0; b < blocks; ++b) {
      const U32x8 salt = role == kModifierRole ? blocks_[b].salt.v : U32x8{};
      const Span<const Term> terms = blocks_[b].word_terms[role];
      for (size_t i = 0; i < count; ++i) {
        const size_t word = word_at(i);
        const uint32_t* atoms = table + word * kWordAtoms;
        U32x8 key = salt;
        for (const Term& term : terms) key += term.factors.v * atoms[term.source];
        out[word * blocks + b].v = key;
      }
    }
  });
}

void Group::compute_keys(const Context& context, Role role, Span<const uint16_t> words,
                         Keys& keys) const {
  fill_keys(context, role, words.size(), [&](size_t i) { return words[i]; }, keys);
}

void Group::compute_all_keys(const Context& context, Keys& keys) const {
  // The padding between the last word and `nobody` is skipped.
  const size_t words = context.words() + 1, nobody = context.nobody();
  const auto position = [&](size_t i) { return i < words ? i : nobody; };
  fill_keys(context, kHeadRole, words + 1, position, keys);
  fill_keys(context, kModifierRole, words + 1, position, keys);
  if (reads_sibling_) fill_keys(context, kSiblingRole, words + 1, position, keys);
}

// `keys_of(b)` gives a function from a part to its summed keys in block b.
template <class KeysOf>
uint32_t* Group::fill_indices(const Context& context, Span<const Part> parts, IndexScratch& scratch,
                              KeysOf keys_of) const {
  const size_t count = parts.size(), blocks = blocks_.size();
  const int shift = shift_;
  uint32_t* arc_atoms = room_for(scratch.arc_atoms, kArcAtoms * count);
  for (ArcAtom atom : arc_atoms_) context.arc_atom(atom, parts, arc_atoms + atom * count);
  uint32_t* indices = room_for(scratch.indices, count * stride());
  for (size_t b = 0; b < blocks; ++b) {
    const Block& block = blocks_[b];
    const Span<const Term> terms = block.arc_terms;
    const U32x8 mask = block.mask.v;
    const auto key_of = keys_of(b);
    for (size_t i = 0; i < count; ++i) {
      const Part& part = parts[i];
      U32x8 index = (key_of(part) >> shift) + block.by_distance[part.distance].v;
      for (const Term& term : terms) index += term.factors.v * arc_atoms[term.source * count + i];
      store(indices + (i * blocks + b) * kLanes, index & mask);
    }
  }
  return indices;
}

const uint32_t* Group::indices(const Context& context, const Keys& keys, Span<const Part> parts,
                               IndexScratch& scratch) const {
  const size_t blocks = blocks_.size();
  const auto with_roles = [&](auto roles) {
    return fill_indices(context, parts, scratch, [&](size_t b) {
      const Lanes* by_role[roles];
      for (int role = 0; role < roles; ++role) by_role[role] = keys.by_role[role].data() + b;
      return [=](const Part& part) {
        U32x8 key = {};
        for (int role = 0; role < roles; ++role) key += by_role[role][part.word[role] * blocks].v;
        return key;
      };
    });
  };
  return vectorised([&] {
    return reads_sibling_ ? with_roles(std::integral_constant<int, kRoles>())
                          : with_roles(std::integral_constant<int, kSiblingRole>());
  });
}

const uint32_t* Group::row_indices(const Context& context, Span<const Part> parts,
                                   IndexScratch& scratch) const {
  const uint32_t* table = context.atoms(0);
  return vectorised([&] {
    return fill_indices(context, parts, scratch, [&](size_t b) {
      const Span<const Term> of_head = blocks_[b].word_terms[kHeadRole];
      const Span<const Term> of_word = blocks_[b].word_terms[kModifierRole];
      return [=, salt = blocks_[b].salt.v](const Part& part) {
        const uint32_t *head = table + part.head() * kWordAtoms,
                       *word = table + part.modifier() * kWordAtoms;
        U32x8 key = salt;
        for (const Term& term : of_head) key += term.factors.v * head[term.source];
        for (const Term& term : of_word) key += term.factors.v * word[term.source];
        return key;
      };
    });
  });
}

// Plain loads: a gather instruction is no faster on current CPUs, and far slower on some.
int32_t Group::sum(const Context& context, const Part& part, const uint32_t* indices) const {
  const Weight* weights = weights_.data();
  int32_t total = 0;
  size_t lane = 0;
  for (; lane + 4 <= singles_; lane += 4) {
    total += (weights[indices[lane]] + weights[indices[lane + 1]]) +
             (weights[indices[lane + 2]] + weights[indices[lane + 3]]);
    asm("" : "+r"(total));  // Stops the compiler from turning the loads into vector inserts.
  }
  for (; lane < singles_; ++lane) {
    total += weights[indices[lane]];
    asm("" : "+r"(total));
  }
  if (lane == size()) return total;
  U16x16 rows = {};
  for (; lane < size(); ++lane) rows += load_widened(weights + indices[lane]);
  return total + add_lanes(reinterpret_cast<I16x16>(rows) & context.tags_between(part));
}

void Group::score(const Context& context, const Keys& keys, Span<const Part> parts, int32_t* scores,
                  IndexScratch& scratch) const {
  const size_t step = stride(), batch_size = kBatchIndices / step + 1;
  for (size_t first = 0; first < parts.size(); first += batch_size) {
    const Span<const Part> batch = parts.slice(first, std::min(batch_size, parts.size() - first));
    const uint32_t* found = indices(context, keys, batch, scratch);
    vectorised([&] {
      const Weight* weights = weights_.data();
      for (size_t at = 0; at < batch.size() * step; at += kLanes) {
        for (int lane = 0; lane < kLanes; ++lane) __builtin_prefetch(weights + found[at + lane]);
      }
      for (size_t i = 0; i < batch.size(); ++i) {
        scores[first + i] += unit_ * sum(context, batch[i], found + i * step);
      }
    });
  }
}

int32_t Group::contribution(const Context& context, const Part& part, size_t lane,
                            uint32_t index) const {
  if (lane < singles_) return unit_ * weights_[index];
  return unit_ * add_lanes(reinterpret_cast<I16x16>(load_widened(&weights_[index])) &
                           context.tags_between(part));
}

}  // namespace pydfs
