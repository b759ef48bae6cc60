// Derives the enhanced dependency graph of Universal Dependencies from a basic tree, by rules after
// Schuster and Manning (2016). It adds no empty nodes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/document.h"

namespace pydfs {

// One thread's workspace. Words count from 1, and 0 is the root.
class EnhancedGraph {
 public:
  struct Arc {
    int head;
    std::string_view relation;  // as a basic tree would have it, such as `nsubj:pass`
    int marker = 0;             // the preposition or conjunction whose lemma extends the label
    bool controlled = false;    // the subject of an `xcomp`, whose label ends in `:xsubj`
  };

  // The sentence must have a whole tree. The graph views the document.
  void build(const Document& document, const Sentence& sentence);

  int size() const { return static_cast<int>(words_.size()); }
  const Analysis& word(int id) const { return words_[id - 1]; }
  int basic_head(int id) const { return heads_[id - 1]; }
  std::string_view basic_label(int id) const { return labels_[id - 1]; }
  // A word's dependents in the basic tree, in order.
  const std::vector<int>& children(int id) const { return children_[id]; }
  // The first of those with this universal relation, or 0.
  int child(int id, std::string_view relation) const;
  bool has_passive_auxiliary(int id) const;

  const std::vector<Arc>& arcs_into(int id) const { return arcs_[id]; }
  // The words that have an enhanced arc from this one, possibly repeated.
  const std::vector<int>& dependents(int id) const { return dependents_[id]; }
  // Appends the word's value in the DEPS column.
  void append_deps(int id, std::string& out) const;

 private:
  struct Dependent {
    int word;
    Arc arc;
  };

  void add(int dependent, Arc arc);
  std::vector<Dependent> find(int head, std::string_view relation) const;
  bool has_subject(int id) const;
  int marker_of(int id, std::string_view relation) const;
  int find_relativizer(int clause) const;
  void link_antecedent(int clause);
  void link_antecedent_to_gap(int clause, int antecedent);
  void share_head(int conjunct);
  void share_dependents(int conjunct);
  void add_controlled_subject(int complement);
  void append_marker(int marker, std::string& out) const;

  Span<const Analysis> words_;
  Span<const int> heads_;
  Span<const std::string_view> labels_;
  std::vector<std::vector<int>> children_, dependents_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<int> top_down_;
};

// Fills in DEPS for each sentence that has a whole tree, unless every word has a value there.
void add_enhanced_dependencies(Document& document);

}  // namespace pydfs
