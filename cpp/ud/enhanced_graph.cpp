#include "ud/enhanced_graph.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "morphology/edit_rules.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// Coordination multiplies arcs. These limits keep a huge sentence's graph linear in its length.
constexpr size_t kMaxArcsIntoWord = 24, kMaxSearchedDependents = 64;

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

// Guidelines allow only letters in the part of a label that comes from a lemma.
bool is_all_letters(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const CharInfo c = next_char(text, at);
    const bool letter = c.kind == CharClass::kLower || c.kind == CharClass::kCaseless ||
                        (c.kind == CharClass::kMark && c.lower != 0);
    if (!letter) return false;
  }
  return !text.empty();
}

std::string marker_text(const Analysis& word) {
  // A participle that acts as a preposition, such as "including", keeps its ending.
  const bool use_form = word.known_lemma().empty() || word.upos == "VERB";
  const std::string text = to_lower(use_form ? word.form : word.lemma);
  return text == "&" ? "and" : is_all_letters(text) ? text : "";
}

// Some Russian treebanks do not give their relative pronoun the feature.
bool is_relative_pronoun(const Analysis& word) {
  return word.lemma == "который" ||
         item_value(word.feats, "PronType").find("Rel") != std::string_view::npos;
}

template <class T>
void clear_lists(std::vector<std::vector<T>>& lists, size_t count) {
  if (lists.size() < count) lists.resize(count);
  for (size_t at = 0; at < count; ++at) lists[at].clear();
}

}  // namespace

void EnhancedGraph::build(const Document& document, const Sentence& sentence) {
  words_ = document.analyses_of(sentence);
  heads_ = document.heads_of(sentence);
  labels_ = {document.labels.data() + sentence.first_word, sentence.words};
  clear_lists(children_, size() + 1);
  clear_lists(dependents_, size() + 1);
  clear_lists(arcs_, size() + 1);
  for (int id = 1; id <= size(); ++id) {
    if (basic_head(id) <= size()) children_[basic_head(id)].push_back(id);
  }
  for (int id = 1; id <= size(); ++id) {
    const std::string_view label = basic_label(id).empty() ? "dep" : basic_label(id);
    if (basic_head(id) <= size()) add(id, {basic_head(id), label, marker_of(id, label)});
  }

  // Each rule reads the arcs that have been added around the word's head, so heads come first.
  top_down_ = children_[0];
  for (size_t at = 0; at < top_down_.size(); ++at) {
    const std::vector<int>& below = children_[top_down_[at]];
    top_down_.insert(top_down_.end(), below.begin(), below.end());
  }
  const auto is_conjunct = [&](int id) {
    return without_subtype(basic_label(id)) == "conj" && basic_head(id) != 0;
  };
  for (const int id : top_down_) {
    if (is_conjunct(id)) share_head(id);
  }
  for (const int id : top_down_) link_antecedent(id);
  for (const int id : top_down_) {
    if (is_conjunct(id)) share_dependents(id);
    add_controlled_subject(id);
  }
}

int EnhancedGraph::child(int id, std::string_view relation) const {
  for (size_t at = 0; at < std::min(children_[id].size(), kMaxSearchedDependents); ++at) {
    if (without_subtype(basic_label(children_[id][at])) == relation) return children_[id][at];
  }
  return 0;
}

bool EnhancedGraph::has_passive_auxiliary(int id) const {
  return std::any_of(children_[id].begin(), children_[id].end(), [&](int other) {
    return is_one_of(basic_label(other), {"aux:pass", "expl:pass"});
  });
}

// Two words are joined by at most one arc in each direction.
void EnhancedGraph::add(int dependent, Arc arc) {
  std::vector<Arc>& arcs = arcs_[dependent];
  if (arcs.size() == kMaxArcsIntoWord || (arc.head == dependent && !arcs.empty())) return;
  const auto place = std::find_if(arcs.begin(), arcs.end(),
                                  [&](const Arc& other) { return other.head >= arc.head; });
  if (place != arcs.end() && place->head == arc.head) return;
  arcs.insert(place, arc);
  dependents_[arc.head].push_back(dependent);
}

// The enhanced arcs from `head` that have this universal relation.
std::vector<EnhancedGraph::Dependent> EnhancedGraph::find(int head,
                                                          std::string_view relation) const {
  std::vector<Dependent> found;
  for (size_t at = 0; at < std::min(dependents_[head].size(), kMaxSearchedDependents); ++at) {
    const int id = dependents_[head][at];
    for (const Arc& arc : arcs_[id]) {
      if (arc.head == head && without_subtype(arc.relation) == relation) found.push_back({id, arc});
    }
  }
  return found;
}

bool EnhancedGraph::has_subject(int id) const {
  return !find(id, "nsubj").empty() || child(id, "nsubj") || child(id, "csubj") ||
         child(id, "expl");
}

// The word whose lemma extends this relation into `id`, or 0.
int EnhancedGraph::marker_of(int id, std::string_view relation) const {
  const std::string_view universal = without_subtype(relation);
  if (universal == "conj") {
    if (const int own = child(id, "cc")) return own;
    // In "A, B and C", the conjunction before C holds for B too.
    const std::vector<int>& siblings = children_[basic_head(id)];
    auto next = std::upper_bound(siblings.begin(), siblings.end(), id);
    for (size_t left = kMaxSearchedDependents; next != siblings.end() && left > 0; ++next, --left) {
      if (basic_label(*next) == relation && child(*next, "cc")) return child(*next, "cc");
    }
    return 0;
  }
  if (!is_one_of(universal, {"nmod", "obl", "acl", "advcl"}) ||
      is_one_of(relation, {"nmod:poss", "obl:agent", "acl:relcl", "advcl:relcl"})) {
    return 0;
  }
  const bool clause = universal == "acl" || universal == "advcl";
  int marker = 0;
  for (const int other : children_[id]) {
    if (basic_label(other) == (clause ? "mark" : "case") && (marker == 0 || other < id))
      marker = other;
  }
  // An adverb such as "when" introduces a clause as a subordinating conjunction does.
  for (const int other : children_[id]) {
    if (universal == "advcl" && marker == 0 && other < id && basic_label(other) == "advmod" &&
        item_value(word(other).feats, "PronType") == "Int") {
      marker = other;
    }
  }
  return marker;
}

// The relative pronoun of a relative clause, or 0. It may be embedded, as in "whose dog barks".
int EnhancedGraph::find_relativizer(int clause) const {
  if (is_relative_pronoun(word(clause))) return clause;
  std::vector<int> reached{clause};
  for (size_t at = 0; at < reached.size() && at < kMaxSearchedDependents; ++at) {
    for (const int id : children_[reached[at]]) {
      const std::string_view label = basic_label(id);
      if (is_one_of(without_subtype(label), {"acl", "conj", "parataxis", "mark"})) continue;
      // A pronoun with a relative clause of its own heads a free relative, as in "what he said".
      if (is_relative_pronoun(word(id)) && id < clause && !child(id, "acl")) return id;
      reached.push_back(id);
    }
  }
  return 0;
}

// The antecedent of a relative clause takes over the relative pronoun's arcs, and has a `ref` arc
// to it.
void EnhancedGraph::link_antecedent(int clause) {
  std::vector<int> antecedents;
  bool is_marked_relative = false;
  for (const Arc& arc : arcs_[clause]) {
    if (!is_one_of(arc.relation, {"acl", "acl:relcl"}) || arc.head == 0) continue;
    antecedents.push_back(arc.head);
    is_marked_relative |= arc.relation == "acl:relcl";
  }
  if (antecedents.empty()) return;
  const int antecedent = antecedents[0], pronoun = find_relativizer(clause);
  if (pronoun == 0) {
    if (is_marked_relative && basic_head(clause) == antecedent)
      link_antecedent_to_gap(clause, antecedent);
    return;
  }
  if (pronoun == clause) {
    // The pronoun is the predicate, as in "the man who he is", and stays the head of the clause.
    for (const Dependent& subject : find(clause, "nsubj"))
      add(subject.word, {antecedent, subject.arc.relation});
    return;
  }
  const std::vector<Arc> arcs = std::exchange(arcs_[pronoun], {});
  add(pronoun, {antecedent, "ref"});
  for (Arc arc : arcs) {
    if (arc.relation == "advmod") arc.relation = "obl";
    if (arc.relation == "det") arc.relation = "nmod";
    if (arc.relation != "ref") add(antecedent, arc);
  }
}

// A relative clause with no pronoun lacks one argument, whose place the antecedent takes.
void EnhancedGraph::link_antecedent_to_gap(int clause, int antecedent) {
  if (!has_subject(clause)) {
    const bool passive = has_passive_auxiliary(clause);
    return add(antecedent, {clause, passive ? "nsubj:pass" : "nsubj"});
  }
  int verb = clause;
  while (!child(verb, "obj") && child(verb, "xcomp") && word(child(verb, "xcomp")).upos == "VERB")
    verb = child(verb, "xcomp");
  // A stranded preposition, as in "the house I live in", is the verb's oblique in the basic tree.
  for (const int id : children_[verb]) {
    if (id > verb && word(id).upos == "ADP" && basic_label(id) == "obl" && children_[id].empty())
      return add(antecedent, {verb, "obl", id});
  }
  const bool takes_object = word(verb).upos == "VERB" && !child(verb, "obj") &&
                            !child(verb, "ccomp") && !has_passive_auxiliary(verb);
  add(antecedent, {verb, takes_object ? "obj" : "obl"});
}

// A later conjunct depends on the heads of the first.
void EnhancedGraph::share_head(int conjunct) {
  const std::vector<Arc> arcs = arcs_[basic_head(conjunct)];
  for (Arc arc : arcs) {
    if (arc.head == 0 ||
        is_one_of(without_subtype(arc.relation), {"conj", "dep", "discourse", "flat", "parataxis"}))
      continue;
    if (const int own = marker_of(conjunct, arc.relation)) arc.marker = own;
    add(conjunct, arc);
  }
}

// A later conjunct that has no subject shares that of the first.
void EnhancedGraph::share_dependents(int conjunct) {
  const int first = basic_head(conjunct);
  const bool is_verb = word(conjunct).upos == "VERB";
  if (first + 2 == conjunct && is_verb && !child(conjunct, "obj")) {
    // Verbs side by side share an object that follows both, as in "buys and sells cars".
    for (const Dependent& object : find(first, "obj")) {
      if (object.word > conjunct) add(object.word, {conjunct, object.arc.relation});
    }
  }
  if (has_subject(conjunct) || item_value(word(conjunct).feats, "Mood") == "Imp") return;
  for (const std::string_view relation : {"nsubj", "csubj"}) {
    for (auto [subject, arc] : find(first, relation)) {
      if (arc.controlled) continue;
      arc.head = conjunct;
      if (relation == "nsubj" && arc.relation != "nsubj:outer") {
        const bool shares_auxiliary =
            item_value(word(conjunct).feats, "VerbForm") == "Part" && !child(conjunct, "aux");
        if (has_passive_auxiliary(conjunct))
          arc.relation = "nsubj:pass";
        else if (!shares_auxiliary)
          arc.relation = "nsubj";
      }
      add(subject, arc);
    }
  }
}

// The subject of an `xcomp` is the object of its head, or else the head's subject.
void EnhancedGraph::add_controlled_subject(int complement) {
  if (child(complement, "nsubj")) return;
  const std::vector<Arc> arcs = arcs_[complement];
  for (const Arc& arc : arcs) {
    if (without_subtype(arc.relation) != "xcomp") continue;
    std::vector<Dependent> controllers;
    for (const std::string_view relation : {"obj", "iobj", "nsubj"}) {
      if (controllers.empty()) controllers = find(arc.head, relation);
    }
    const bool passive = has_passive_auxiliary(complement);
    for (const Dependent& controller : controllers)
      add(controller.word, {complement, passive ? "nsubj:pass" : "nsubj", 0, true});
  }
}

// A fixed expression's words are joined by underscores, as in `obl:because_of`.
void EnhancedGraph::append_marker(int marker, std::string& out) const {
  std::string text = marker_text(word(marker));
  if (text.empty()) return;
  for (const int id : children_[marker]) {
    if (basic_label(id) == "fixed" && !marker_text(word(id)).empty())
      text += '_' + marker_text(word(id));
  }
  out += ':' + text;
}

void EnhancedGraph::append_deps(int id, std::string& out) const {
  for (const Arc& arc : arcs_[id]) {
    if (&arc != &arcs_[id].front()) out += '|';
    append_number(arc.head, out);
    out.append(":").append(arc.relation);
    if (arc.marker) append_marker(arc.marker, out);
    if (arc.controlled) out += ":xsubj";
  }
}

void add_enhanced_dependencies(Document& document) {
  EnhancedGraph graph;
  std::string deps;
  for (const Sentence& sentence : document.sentences) {
    bool has_tree = true, has_graph = true;
    for (size_t at = sentence.first_word; at < sentence.end_word(); ++at) {
      has_tree &= document.heads[at] != kNoHead;
      has_graph &= !document.deps[at].empty();
    }
    if (!has_tree || has_graph) continue;
    graph.build(document, sentence);
    for (int id = 1; id <= graph.size(); ++id) {
      deps.clear();
      graph.append_deps(id, deps);
      document.deps.set(sentence.first_word + id - 1, document.store.keep(deps));
    }
  }
}

}  // namespace pydfs
