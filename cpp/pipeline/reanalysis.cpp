#include "pipeline/reanalysis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "morphology/tag_evidence.h"

namespace pydfs {
namespace {

// Only this many of each word's best heads are decoded, which bounds the time of a long sentence.
constexpr size_t kLikelyHeads = 16;

float in_nats(int32_t score) { return static_cast<float>(score) / kScoreUnit; }

int16_t in_thousandths(float log_probability) {
  return static_cast<int16_t>(std::min(999.0, 1000 * std::exp(double{log_probability}) + 0.5));
}

// Log-probabilities as the entity decoder and tree repair read scores, after `blank_rows` rows.
std::vector<int16_t> in_score_units(const ScoreMatrix& scores, size_t blank_rows = 0) {
  std::vector<int16_t> units(blank_rows * scores.choices);
  for (const float value : scores.values)
    units.push_back(static_cast<int16_t>(std::clamp(value, -60.0f, 0.0f) * kScoreUnit));
  return units;
}

// Copies the scores of the choices that fit, or of all if none does.
template <class Score, class Fits>
void offer_choices(const Score* scores, Span<float> row, Fits fits) {
  bool any = false;
  for (size_t choice = 0; choice < row.size(); ++choice) any |= fits(int(choice));
  for (size_t choice = 0; choice < row.size(); ++choice) {
    if (!any || fits(int(choice))) row[choice] = in_nats(scores[choice]);
  }
}

int best_choice(Span<float> row) {
  return static_cast<int>(std::max_element(row.begin(), row.end()) - row.begin());
}

}  // namespace

Reanalysis::Reanalysis(const DenseModel& model)
    : model_(model),
      inventory_(model.network.inventory),
      fast_(model),
      given_tags_(inventory_),
      lemmatizer_(model.lemmas),
      tree_repair_(model.rules, static_cast<int>(model.label_names().size())) {}

const std::vector<Reanalysis::Word>& Reanalysis::run(const Input& input, Opinion& opinion) {
  words_ = input.words;
  result_.assign(words_.size(), {{}, 0, {}, {}, kNoConfidence, kNoConfidence, kNoConfidence});
  fast_.read(input.words);
  if (input.wants_entities) choose_entities(opinion);
  if (input.missing.any_tag()) {
    choose_coarse_tags(opinion);
    choose_full_tags(input.missing, opinion);
  }
  find_lemmas(input);
  choose_heads(input, opinion);
  choose_labels(opinion);
  if (input.may_repair && model_.rules.universal()) repair();

  for (int word = 1; word <= size(); ++word) {
    Word& found = result_[word - 1];
    found.analysis = words_[word - 1];
    found.head = heads_[word];
    found.label = model_.label_names()[labels_[word]];
    found.head_confidence = in_thousandths(arc_scores_.row(word)[heads_[word]]);
    found.label_confidence = in_thousandths(label_scores_.row(word)[labels_[word]]);
  }
  return result_;
}

void Reanalysis::choose_entities(Opinion& opinion) {
  const std::vector<std::string_view>& names = model_.network.entity_tags;
  fast_.score_entities();
  tag_scores_.reset(size(), names.size());
  for (int word = 1; word <= size(); ++word)
    std::transform(fast_.entities(word), fast_.entities(word) + names.size(),
                   tag_scores_.row(word).begin(), in_nats);
  opinion.combine(Opinion::kEntityTags, tag_scores_);
  const Span<const uint8_t> tags = entity_decoder_.decode(in_score_units(tag_scores_).data(),
                                                          names.size(), size(), int(names.size()));
  for (int at = 0; at < size(); ++at) {
    if (tags[at] != 0) result_[at].entity = names[tags[at]];
  }
}

// The lemmatizer has a say only in the tags of a word that came with nothing but its form.
bool Reanalysis::may_be_corrected(int word) const {
  const Analysis& given = words_[word - 1];
  return !model_.lemmas.empty() && given.lemma.empty() && given.upos.empty() &&
         given.xpos.empty() && given.feats.empty();
}

// A given tag that the model does not know gets the number -1.
void Reanalysis::choose_coarse_tags(Opinion& opinion) {
  tag_scores_.reset(size(), inventory_.coarse_tags());
  for (int word = 1; word <= size(); ++word) {
    const std::string_view xpos = words_[word - 1].xpos;
    offer_choices(fast_.coarse_tags(word), tag_scores_.row(word),
                  [&](int coarse) { return xpos.empty() || inventory_.has_xpos(coarse, xpos); });
  }
  opinion.combine(Opinion::kCoarseTags, tag_scores_);
  coarse_tags_.resize(size() + 1);
  const std::vector<int16_t> scores = in_score_units(tag_scores_);
  for (int word = 1; word <= size(); ++word) {
    const Analysis& given = words_[word - 1];
    if (!inventory_.lacks_coarse_tag(given)) {
      coarse_tags_[word] = inventory_.find_coarse(given_tags_.code(given).upos);
      continue;
    }
    int& coarse = coarse_tags_[word] = best_choice(tag_scores_.row(word));
    if (may_be_corrected(word)) {
      const WordPlace place = word_place(word == 1, false);
      const TagCode& tag = inventory_.tags()[inventory_.first(coarse)].code;
      const TagEvidence evidence = lemmatizer_.lemma(given.form, tag, place).evidence;
      if (evidence == TagEvidence::kUnlisted || evidence == TagEvidence::kNoAuxiliary) {
        coarse = likeliest_coarse_tag(inventory_, lemmatizer_, given.form, place, coarse, evidence,
                                      &scores[(word - 1) * tag_scores_.choices]);
      }
    }
    result_[word - 1].tag_confidence = in_thousandths(tag_scores_.row(word)[coarse_tags_[word]]);
  }
}

void Reanalysis::choose_full_tags(MissingColumns missing, Opinion& opinion) {
  tag_scores_.reset(size(), inventory_.tags().size());
  for (int word = 1; word <= size(); ++word) {
    const int coarse = coarse_tags_[word];
    if (coarse < 0) continue;
    const int first = inventory_.first(coarse);
    offer_choices(fast_.full_tags(word, coarse).data(),
                  tag_scores_.row(word).slice(first, inventory_.size(coarse)), [&](int at) {
                    return inventory_.tags()[first + at].agrees_with(words_[word - 1]);
                  });
  }
  opinion.combine(Opinion::kFullTags, tag_scores_);
  std::vector<int> tags;
  for (int word = 1; word <= size(); ++word)
    tags.push_back(coarse_tags_[word] < 0 ? -1 : best_full_tag(word));
  fill_tags(inventory_, missing, words_, tags.data());
}

// A verb that the dictionary has as an inflected form is not tagged as an infinitive.
int Reanalysis::best_full_tag(int word) {
  const Span<float> scores = tag_scores_.row(word);
  const int best = best_choice(scores);
  if (!may_be_corrected(word)) return best;
  const auto code = [&](int tag) -> const TagCode& { return inventory_.tags()[tag].code; };
  const WordPlace place = word_place(word == 1, false);
  if (lemmatizer_.lemma(words_[word - 1].form, code(best), place).evidence !=
      TagEvidence::kInflected)
    return best;
  const int first = inventory_.first(coarse_tags_[word]);
  const int end = first + static_cast<int>(inventory_.size(coarse_tags_[word]));
  int inflected = best;
  for (int tag = first; tag < end; ++tag) {
    if (!model_.lemmas.is_uninflected(code(tag)) &&
        (inflected == best || scores[tag] > scores[inflected]))
      inflected = tag;
  }
  return inflected;
}

void Reanalysis::find_lemmas(const Input& input) {
  if (model_.lemmas.empty()) return;
  for (int at = 0; at < size(); ++at) {
    const Analysis& given = input.words[at];
    const WordPlace place = word_place(at == 0, at + 1 < size() && words_[at + 1].upos == "PROPN");
    if (given.lemma.empty() && (input.missing.lemma || inventory_.lacks_coarse_tag(given)))
      words_[at].lemma = lemmatizer_.lemma(given.form, given_tags_.code(words_[at]), place).text;
  }
}

void Reanalysis::choose_heads(const Input& input, Opinion& opinion) {
  arc_scores_.reset(size(), size() + 1);
  for (int word = 1; word <= size(); ++word) {
    for (int head = 0; head <= size(); ++head) {
      if (input.is_fixed[word] ? head == input.heads[word] : head != word)
        arc_scores_.row(word)[head] = in_nats(fast_.arc(word, head));
    }
  }
  opinion.combine(Opinion::kHeads, arc_scores_);
  list_likely_arcs(input);

  // Fixed arcs may rule out every projective tree.
  const TreeStyle style = model_.style();
  std::vector<int> tree;
  const bool found = (style.projective && eisner_.decode(graph_, style.single_root, tree)) ||
                     chu_liu_edmonds_.decode(graph_, style.single_root, tree);
  heads_ = input.heads;
  for (int word = 1; found && word <= size(); ++word) heads_[word] = graph_.arcs[tree[word]].head;
}

void Reanalysis::list_likely_arcs(const Input& input) {
  graph_.reset(size());
  std::vector<int> heads(size() + 1);
  for (int word = 1; word <= size(); ++word) {
    const Span<float> scores = arc_scores_.row(word);
    const int safe_head = input.heads[word];
    graph_.arcs.push_back({safe_head, word, scores[safe_head]});
    if (input.is_fixed[word]) continue;
    const size_t count = std::min(kLikelyHeads, heads.size());
    std::iota(heads.begin(), heads.end(), 0);
    std::partial_sort(heads.begin(), heads.begin() + count, heads.end(), [&](int a, int b) {
      return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
    });
    for (const int head : Span<int>(heads.data(), count)) {
      if (head != word && head != safe_head) graph_.arcs.push_back({head, word, scores[head]});
    }
  }
}

void Reanalysis::choose_labels(Opinion& opinion) {
  const int count = static_cast<int>(model_.label_names().size());
  fast_.score_labels(heads_);
  label_scores_.reset(size(), count);
  for (int word = 1; word <= size(); ++word)
    std::transform(fast_.labels(word), fast_.labels(word) + count, label_scores_.row(word).begin(),
                   in_nats);
  opinion.combine(Opinion::kLabels, label_scores_, {&heads_[1], words_.size()});

  labels_.assign(size() + 1, 0), traits_.resize(size() + 1);
  for (int word = 1; word <= size(); ++word) traits_[word] = model_.rules.traits(words_[word - 1]);
  for (int word = 1; word <= size(); ++word) {
    const auto side = LabelRules::Side((heads_[word] != 0) + (heads_[word] > word));
    const int16_t* ceilings = model_.rules.ceilings(traits_[word], side);
    const Span<float> scores = label_scores_.row(word);
    if (heads_[word] != 0)
      model_.rules.favour_nominal_labels(traits_[word], traits_[heads_[word]], scores.data());
    float best = ScoreMatrix::kRuledOut;
    for (int16_t label = 0; label < count; ++label) {
      if (ceilings[label] == kLowestScore || scores[label] <= best ||
          !model_.rules.fits_lemma(label, words_[word - 1]))
        continue;
      best = scores[label], labels_[word] = label;
    }
  }
  std::vector<const Analysis*> analyses;
  for (const Analysis& word : words_) analyses.push_back(&word);
  model_.rules.label_addressees(analyses, labels_.data() + 1);
}

void Reanalysis::repair() {
  std::vector<const Analysis*> analyses{nullptr};
  for (const Analysis& word : words_) analyses.push_back(&word);
  const std::vector<int16_t> scores = in_score_units(label_scores_, 1);
  const LabelledTree tree{size(),        analyses.data(),       traits_.data(),
                          scores.data(), label_scores_.choices, heads_.data(),
                          labels_.data()};
  tree_repair_.repair(tree);
  if (!model_.style().projective && !is_tree_(heads_, true, false))
    tree_repair_.uncross_punctuation(tree);
}

}  // namespace pydfs
