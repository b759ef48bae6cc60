#include "train/common/classifier_trainer.h"
#include "train/common/tables.h"
#include "train/sparse/trainers.h"

namespace pydfs {
namespace {

constexpr int kNoTag = -1;
// A rarer word's guess would be far more often right in training than in use.
constexpr size_t kUsesToGuess = 15, kUsesToBeSure = 30, kUsesToBeSureOfFeatures = 10;

// How often each form, lemma and tag come together.
using Entry = std::tuple<int, int, int>;
using Entries = std::map<Entry, size_t>;

Entries count_entries(const Sample& sample) {
  Entries entries;
  for (const int32_t sentence : sample.sentences()) {
    for (const auto& [form, lemma, tag] : sample.corpus().ids(sentence))
      ++entries[{form, lemma, tag}];
  }
  return entries;
}

Analysis analysis_of(const Corpus& corpus, const Entry& entry) {
  return corpus.analysis({std::get<0>(entry), std::get<1>(entry), std::get<2>(entry)});
}

// The treebank decides the tags. Where some words have a UPOS, those without are unannotated.
std::string list_tags(const Sample& sample) {
  const Corpus& corpus = sample.corpus();
  std::map<int, size_t> counts;
  for (const int32_t sentence : sample.sentences()) {
    if (corpus.is_model_labelled(sentence)) continue;
    for (const Corpus::Ids& word : corpus.ids(sentence)) ++counts[word.tag];
  }
  const auto columns = [&](int tag) { return corpus.analysis({0, 0, tag}); };
  const auto fullness = [&](int tag) {
    return !columns(tag).upos.empty() + !columns(tag).coarse_tag().empty();
  };
  int fullest = 0;
  for (const auto& entry : counts) fullest = std::max(fullest, fullness(entry.first));
  std::map<std::string_view, size_t> totals;
  std::map<std::string_view, std::map<std::string_view, size_t>> by_coarse;
  for (const auto& [tag, count] : counts) {
    if (fullness(tag) < fullest) continue;
    totals[columns(tag).coarse_tag()] += count;
    by_coarse[columns(tag).coarse_tag()][corpus.tags()[tag]] = count;
  }
  const auto commonest = [](const auto& all) {
    auto names = most_frequent_first(all);
    names.resize(std::min(names.size(), kMaxClasses));
    return names;
  };
  std::string lines;
  for (const std::string_view coarse : commonest(totals)) {
    for (const std::string_view tag : commonest(by_coarse[coarse])) lines.append(tag).append("\n");
  }
  return lines.empty() ? "\t\t\n" : lines;
}

// The places of the corpus's tags in an inventory. One that it lacks may still have a coarse tag.
struct Places {
  Places(const Corpus& corpus, const TagInventory& inventory) {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>, int> known;
    for (const auto& tag : inventory.tags())
      known.try_emplace({tag.columns.upos, tag.columns.xpos, tag.columns.feats}, known.size());
    for (int id = 0; id < static_cast<int>(corpus.tags().size()); ++id) {
      const Analysis tag = corpus.analysis({0, 0, id});
      const auto found = known.find({tag.upos, tag.xpos, tag.feats});
      full.push_back(found == known.end() ? kNoTag : found->second);
      coarse.push_back(inventory.find_coarse(encode_tags(tag).upos));
    }
  }
  std::vector<int> coarse, full;
};

// Each key's commonest value, with its count and the key's.
template <class Keep>
void keep_majorities(const std::map<uint32_t, std::map<int, size_t>>& counts, Keep keep) {
  for (const auto& [key, values] : counts) {
    size_t total = 0;
    for (const auto& entry : values) total += entry.second;
    const int best = most_frequent_first(values)[0];
    keep(key, best, values.at(best), total);
  }
}

void learn_lexicon(const Sample& sample, const TagInventory& inventory, const Places& places,
                   Archive& archive) {
  std::map<uint32_t, std::map<int, size_t>> coarse_counts, full_counts;
  const Normalizer normalizer(archive);
  for (const auto& [entry, count] : count_entries(sample)) {
    const Analysis word = analysis_of(sample.corpus(), entry);
    const int coarse = places.coarse[std::get<2>(entry)], full = places.full[std::get<2>(entry)];
    if (coarse == kNoTag) continue;
    WordCode code;
    encode_form(normalizer.normalized(word.form), code.atoms);
    coarse_counts[TaggerModel::guess_key(code.atoms)][coarse] += count;
    if (full == kNoTag) continue;
    inventory.tags()[full].code.copy_to(code);
    full_counts[TaggerModel::sure_tag_key(code.atoms)][full] += count;
  }

  std::map<uint32_t, int32_t> guesses, sure_tags;
  keep_majorities(coarse_counts, [&](uint32_t key, int best, size_t count, size_t total) {
    const bool sure = count >= kUsesToBeSure && 500 * (total - count) < total;
    if (total >= kUsesToGuess) guesses[key] = 2 * best + sure;
  });
  keep_majorities(full_counts, [&](uint32_t key, int best, size_t count, size_t total) {
    if (count >= kUsesToBeSureOfFeatures && 200 * (total - count) < total) sure_tags[key] = best;
  });
  archive.put("tagger.guesses", HashTable::build(guesses));
  archive.put("tagger.sure_tags", HashTable::build(sure_tags));
}

// Trains the two classifiers of a tagger, through the very steps that it takes in use.
class TaggerTrainer {
 public:
  TaggerTrainer(const Archive& blank, const Sample& sample, const Places& places)
      : model_(blank),
        tagger_(model_),
        sample_(sample),
        places_(places),
        by_form_(sample.corpus().forms().size()) {
    for (size_t form = 0; form < by_form_.size(); ++form) {
      model_.classes.encode(sample.corpus().forms()[form], by_form_[form].atoms);
    }
  }

  Archive train_coarse_tags(const Schedule& schedule) {
    Learners learners(model_.tag_groups, kTagGroup, ClassifierTrainer::kRate);
    ClassifierTrainer trainer(learners,
                              [&](int word) { return places_.coarse[ids_[word - 1].tag]; });
    tagger_.classifier().set_observer(&trainer);
    return learners.run(sample_.sentences().size(), schedule, ClassifierTrainer::kDropout,
                        [&](size_t number, Random&) {
                          load(number);
                          tagger_.choose_coarse_tags(words_, codes_, ClassifierTrainer::kMargin);
                          return ids_.size();
                        });
  }

  // Full tags are trained under the gold coarse tags.
  Archive train_full_tags(const Schedule& schedule) {
    Learners learners(model_.morphology_groups, kMorphologyGroup, ClassifierTrainer::kRate);
    ClassifierTrainer trainer(learners, [&](int word) {
      return places_.full[ids_[word - 1].tag] - model_.inventory.first(tagger_.coarse_tag(word));
    });
    tagger_.classifier().set_observer(&trainer);
    return learners.run(
        sample_.sentences().size(), schedule, ClassifierTrainer::kDropout,
        [&](size_t number, Random&) {
          load(number);
          for (size_t at = 0; at < ids_.size(); ++at) {
            if (places_.full[ids_[at].tag] == kNoTag) return ids_.size();
            const Analysis& tag = model_.inventory.tags()[places_.full[ids_[at].tag]].columns;
            (tag.upos.empty() ? words_[at].xpos : words_[at].upos) = tag.coarse_tag();
          }
          tagger_.choose_coarse_tags(words_, codes_, 0);
          tagger_.choose_full_tags(words_, codes_, ClassifierTrainer::kMargin);
          return ids_.size();
        });
  }

 private:
  void load(size_t number) {
    ids_ = sample_.corpus().ids(sample_.sentences()[number]);
    words_.assign(ids_.size(), {});
    codes_.clear();
    for (const Corpus::Ids& word : ids_) codes_.push_back(by_form_[word.form]);
  }

  TaggerModel model_;
  Tagger tagger_;
  const Sample& sample_;
  const Places& places_;
  std::vector<WordCode> by_form_, codes_;
  std::vector<Analysis> words_;
  Span<const Corpus::Ids> ids_;
};

}  // namespace

Archive train_tagger(const Archive& base, const Sample& sample, std::string_view templates,
                     const Schedule& schedule) {
  Archive archive = base;
  archive.put("tagger.tags", list_tags(sample));
  const TagInventory inventory(archive.text("tagger.tags"));
  const Places places(sample.corpus(), inventory);
  learn_lexicon(sample, inventory, places, archive);
  for (const GroupKind kind : {kTagGroup, kMorphologyGroup}) {
    add_tables(templates, kind, inventory.row_size(kind), archive,
               [&](auto& counters) { show_words(sample, WordClasses(base), counters); });
  }
  TaggerTrainer trainer(archive, sample, places);
  Archive trained = archive;
  trained.update(trainer.train_coarse_tags(schedule));
  trained.update(trainer.train_full_tags(schedule));
  return trained;
}

}  // namespace pydfs
