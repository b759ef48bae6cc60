#include "pipeline/dispatcher.h"

#include <algorithm>

#include "ud/enhanced_graph.h"

namespace pydfs {

const Document& Dispatcher::annotate(Document& document, const RunOptions& options, Stats& stats) {
  if (options.spare_given_trees && models_.settings().enhanced) add_enhanced_dependencies(document);
  if (document.words() == 0) return document;
  find_groups(document, options);
  const bool is_uniform = std::equal(groups_.begin() + 1, groups_.end(), groups_.begin());
  if (is_uniform && groups_[0] != kNoModel) {
    annotate_group(groups_[0], document, stats);
    return document;
  }

  for (auto& [group, part] : parts_) part.document.clear(), part.merged = 0;
  for (size_t at = 0; at < groups_.size(); ++at)
    parts_[groups_[at]].document.append(document, at, 1);
  for (auto& [group, part] : parts_) annotate_group(group, part.document, stats);
  merged_.clear();
  for (const int group : groups_) {
    Part& part = parts_[group];
    const size_t at = part.merged++;
    if (!options.only_trees || part.document.has_whole_tree(part.document.sentences[at]))
      merged_.append(part.document, at, 1);
  }
  return merged_;
}

Annotator& Dispatcher::annotator(Language language) {
  if (!annotators_[language])
    annotators_[language] = std::make_unique<Annotator>(models_[language].model);
  return *annotators_[language];
}

void Dispatcher::find_groups(const Document& document, const RunOptions& options) {
  const LanguageChooser* chooser = models_.chooser();
  std::string_view code = kUndetermined;
  int language = chooser ? kNoModel : 0;
  groups_.clear();
  for (const Sentence& sentence : document.sentences) {
    if (sentence.words == 0) continue;
    const bool is_spared = options.spare_given_trees && document.has_whole_tree(sentence);
    if (chooser && !is_spared && sentence.language != code) {
      code = sentence.language;
      language = code == kUndetermined ? kNoModel : chooser->identifier().find(code);
    }
    // Any blocks without words before it go with it.
    groups_.resize(&sentence - document.sentences.data() + 1, is_spared ? kSpared : language);
  }
  groups_.resize(document.sentences.size(), int{groups_.back()});
}

void Dispatcher::annotate_group(int group, Document& document, Stats& stats) {
  if (group == kSpared || document.words() == 0) return;
  if (group == kNoModel) {
    OldTrees old_trees;
    old_trees.remove(document, models_.settings().keep_heads);
    old_trees.clear_contradicted_deps(document);
    stats.words_by_language[std::string(kUndetermined)] += document.words();
    return;
  }
  const ModelSet::Member& member = models_[group];
  annotator(group).annotate(document, member.options, stats);
  stats.words_by_language[std::string(member.model.language)] += document.words();
}

}  // namespace pydfs
