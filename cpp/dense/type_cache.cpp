#include "dense/type_cache.h"

#include <algorithm>

#include "base/memo.h"
#include "base/prefetch.h"
#include "base/simd.h"
#include "platform/memory.h"

namespace pydfs {
namespace {

constexpr int kAtOnce = 24;

uint64_t key_of(const Analysis& word) {
  uint64_t key = fingerprint(word.form);
  if (word.upos.size() + word.xpos.size() + word.feats.size() > 0)
    key = fingerprint(word.upos, fingerprint(word.xpos, fingerprint(word.feats, key)));
  return key | 1;
}

// A network may be older than its model's normalization, so a word that has an embedding as it is
// written keeps it.
std::array<uint32_t, kWordKeys> embedding_keys(const Network& network, Analysis word) {
  std::string scratch;
  const std::string_view normal = network.normalizer.apply(word.form, scratch);
  if (normal != word.form && network.index.find(word_keys(word)[kKeyForm]) == 0) word.form = normal;
  return word_keys(word);
}

}  // namespace

TypeCache::TypeCache(const Network& network)
    : network_(network),
      entry_size_(network.start.outputs() + network.first_gates.outputs()),
      sets_(kSets),
      entries_(allocate_pages(kSets * kWays * entry_size_)),
      sums_(kAtOnce * std::max<size_t>(entry_size_, network.shape.embedding)),
      inputs_(kAtOnce * network.shape.embedding) {}

void TypeCache::find(Span<const Analysis* const> words, const uint8_t** entries) {
  if (++call_ == 0) sets_.assign(kSets, {}), entry_count_ = 0, call_ = 1;
  uint64_t* keys = room_for(keys_, words.size());
  for (size_t at = 0; at < words.size(); ++at) {
    prefetch_line(&words[std::min(at + 24, words.size() - 1)]->upos);
    prefetch_line(words[std::min(at + 12, words.size() - 1)]->form.data());
    prefetch_line(&sets_[(keys[at] = key_of(*words[at])) / 2 % kSets]);
  }

  missed_.clear(), missed_entries_.clear(), uncached_words_.clear();
  const auto* all = reinterpret_cast<const uint8_t*>(entries_.get());
  for (size_t at = 0; at < words.size(); ++at) {
    Set& set = sets_[keys[at] / 2 % kSets];
    unsigned matches = 0;
    for (int way = 0; way < kWays; ++way) matches |= unsigned{set.keys[way] == keys[at]} << way;
    if (matches != 0) {
      const int way = __builtin_ctz(matches);
      set.last_used[way] = call_;
      entries[at] = all + set.entries[way] * entry_size_;
      continue;
    }
    entries[at] = missed_entries_.emplace_back(replace(set, keys[at]));
    if (!entries[at]) uncached_words_.emplace_back(at, missed_.size());
    missed_.push_back(words[at]);
  }
  uint8_t* spare = room_for(overflow_, uncached_words_.size() * entry_size_);
  for (const auto& [word, missed] : uncached_words_)
    entries[word] = missed_entries_[missed] = std::exchange(spare, spare + entry_size_);
  for (size_t first = 0; first < missed_.size(); first += kAtOnce)
    compute(first, static_cast<int>(std::min<size_t>(kAtOnce, missed_.size() - first)));
}

// Returns the least recently used entry of the set, or null if this call needs them all.
uint8_t* TypeCache::replace(Set& set, uint64_t key) {
  const size_t way = std::min_element(set.last_used, set.last_used + kWays) - set.last_used;
  if (set.last_used[way] == call_) return nullptr;
  // Entries are handed out in order, so that a short run touches little memory.
  if (set.last_used[way] == 0) set.entries[way] = entry_count_++;
  set.keys[way] = key, set.last_used[way] = call_;
  return reinterpret_cast<uint8_t*>(entries_.get()) + set.entries[way] * entry_size_;
}

// Each step runs over all the words, so that their CPU cache misses overlap.
void TypeCache::compute(size_t first, int count) {
  const int width = network_.shape.embedding;
  std::array<uint32_t, kWordKeys> keys[kAtOnce];
  for (int at = 0; at < count; ++at) {
    for (const uint32_t key : keys[at] = embedding_keys(network_, *missed_[first + at]))
      network_.index.prefetch(key);
  }
  for (int at = 0; at < count; ++at) {
    for (uint32_t& key : keys[at]) {
      key = network_.index.find(key);
      prefetch_line(&network_.embeddings[size_t{key} * width]);
    }
  }
  uint8_t *inputs[kAtOnce], *gates[kAtOnce];
  uint8_t* const* entries = &missed_entries_[first];
  vectorised([&] {
    for (int at = 0; at < count; ++at) {
      for (int part = 0; part < width; part += 16) {
        U16x16 sum = {};
        for (const size_t row : keys[at])
          sum += load_widened(&network_.embeddings[row * width + part]);
        store(&sums_[at * width + part], sum);
      }
      inputs[at] = &inputs_[at * width], gates[at] = entries[at] + network_.start.outputs();
    }
  });
  kernels_.to_bytes(sums_.data(), width, count, nullptr, 0, inputs);
  const auto apply = [&](const Linear& linear, uint8_t* const* out) {
    kernels_.multiply(linear.matrix(), {inputs, width}, {}, count, sums_.data());
    kernels_.to_bytes(sums_.data(), linear.outputs(), count, nullptr, 0, out);
  };
  apply(network_.start, entries);
  apply(network_.first_gates, gates);
}

}  // namespace pydfs
