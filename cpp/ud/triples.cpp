#include "ud/triples.h"

#include <algorithm>

#include "formats/csv_writer.h"
#include "formats/metadata.h"
#include "morphology/edit_rules.h"
#include "text/rows.h"
#include "ud/phrases.h"

namespace pydfs {
namespace {

// Coordinated subjects and objects multiply, so a predicate takes at most so many of each.
constexpr size_t kMaxArguments = 100;

// These lists serve the treebanks that lack the label `obl:agent` or the features of negation.
constexpr std::string_view kAgentPrepositions = " av door par por von ";
constexpr std::string_view kNegators =
    " not never n't nicht nie niemals kein niet nooit geen inte aldrig ej ingen ikke aldri ne non "
    "no não nunca не 不 没 没有 未 ない ぬ ず 안 못 ";

bool is_listed_lemma(const Analysis& word, std::string_view list) {
  return list.find(" " + to_lower(word.lemma_or_form()) + " ") != list.npos;
}

bool has_negative_feature(const Analysis& word) {
  return item_value(word.feats, "Polarity") == "Neg" || item_value(word.feats, "PronType") == "Neg";
}

class TripleFinder {
 public:
  explicit TripleFinder(const EnhancedGraph& graph) : graph_(graph) {}

  void add_triples_of(int head, std::vector<Triple>& triples) {
    const bool is_verb = graph_.word(head).upos == "VERB";
    const int copula = is_verb ? 0 : graph_.child(head, "cop");
    // In "she is in Rome", Rome is a place, and not what she is.
    if (copula && graph_.child(head, "case")) return;
    if (!is_verb && !copula && !graph_.child(head, "nsubj")) return;
    const bool passive = !copula && is_passive(head);
    collect_arguments(head, passive);
    if (copula) collect_complements(head);
    if (subjects_.empty() && objects_.empty()) return;
    if (subjects_.empty()) subjects_.push_back(0);
    if (objects_.empty()) objects_.push_back(0);
    const bool negated = is_negated(head);
    for (const int subject : subjects_) {
      for (const int object : objects_) {
        triples.push_back({subject, copula ? copula : head, object, particle_of(head),
                           negated || is_negative(subject) || is_negative(object), passive});
      }
    }
  }

 private:
  // The relation of the enhanced arc between two words, or nothing.
  std::string_view relation(int head, int dependent) const {
    for (const EnhancedGraph::Arc& arc : graph_.arcs_into(dependent)) {
      if (arc.head == head) return arc.relation;
    }
    return {};
  }

  bool is_passive(int verb) const {
    const std::vector<int>& below = graph_.dependents(verb);
    return item_value(graph_.word(verb).feats, "Voice") == "Pass" ||
           graph_.has_passive_auxiliary(verb) ||
           std::any_of(below.begin(), below.end(), [&](int id) {
             return relation(verb, id) == "nsubj:pass" || relation(verb, id) == "obl:agent";
           });
  }

  bool has_agent_preposition(int id) const {
    const int own = graph_.child(id, "case");
    const bool is_conjunct = graph_.basic_label(id) == "conj" && graph_.basic_head(id) != 0;
    const int marker = own || !is_conjunct ? own : graph_.child(graph_.basic_head(id), "case");
    return marker && is_listed_lemma(graph_.word(marker), kAgentPrepositions);
  }

  void collect_arguments(int verb, bool passive) {
    subjects_.clear(), objects_.clear();
    std::vector<int>& grammatical_subjects = passive ? objects_ : subjects_;
    std::vector<int> obliques;
    bool has_subject = false;
    for (const int id : graph_.dependents(verb)) {
      const std::string_view label = relation(verb, id);
      if (without_subtype(label) == "nsubj" && label != "nsubj:outer") {
        grammatical_subjects.push_back(id);
        has_subject = true;
      } else if (without_subtype(label) == "obj") {
        objects_.push_back(id);
      } else if (label == "obl:agent") {
        subjects_.push_back(id);
      } else if (passive && without_subtype(label) == "obl" && has_agent_preposition(id)) {
        obliques.push_back(id);
      }
    }
    if (subjects_.empty()) subjects_ = obliques;
    // A participle's subject is the noun that it modifies, as in "a bridge closed by the council".
    if (!has_subject && graph_.basic_label(verb) == "acl" && !graph_.child(verb, "mark") &&
        item_value(graph_.word(verb).feats, "VerbForm") != "Inf" && graph_.basic_head(verb) != 0) {
      grammatical_subjects.push_back(graph_.basic_head(verb));
    }
    for (std::vector<int>* ids : {&subjects_, &objects_}) {
      std::sort(ids->begin(), ids->end());
      ids->erase(std::unique(ids->begin(), ids->end()), ids->end());
      ids->resize(std::min(ids->size(), kMaxArguments));
    }
  }

  // The head of a copular clause is the copula's complement, as are its bare conjuncts.
  void collect_complements(int head) {
    objects_.assign(1, head);
    for (const int id : graph_.children(head)) {
      const bool is_clause =
          graph_.word(id).upos == "VERB" || graph_.child(id, "cop") || graph_.child(id, "nsubj");
      if (graph_.basic_label(id) == "conj" && !is_clause && !graph_.child(id, "case") &&
          objects_.size() < kMaxArguments) {
        objects_.push_back(id);
      }
    }
  }

  bool has_negator(int head) const {
    const std::vector<int>& below = graph_.children(head);
    return has_negative_feature(graph_.word(head)) ||
           std::any_of(below.begin(), below.end(), [&](int id) {
             const std::string_view label = without_subtype(graph_.basic_label(id));
             if (label != "advmod" && label != "aux" && label != "det" && label != "cop" &&
                 label != "cc")
               return false;
             // "Not only" denies nothing.
             if (id < graph_.size() && graph_.word(id + 1).lemma == "only") return false;
             return is_negator(graph_.word(id));
           });
  }

  // A conjunct that shares the auxiliary also shares its negation, as in "did not buy or sell".
  bool is_negated(int head) const {
    const int first = graph_.basic_head(head), conjunction = graph_.child(head, "cc");
    const bool shares_auxiliary =
        graph_.basic_label(head) == "conj" && first != 0 && graph_.child(first, "aux") &&
        !graph_.child(head, "aux") && !graph_.child(head, "cop") && !graph_.child(head, "nsubj") &&
        item_value(graph_.word(head).feats, "VerbForm") != "Fin" &&
        !(conjunction && is_listed_lemma(graph_.word(conjunction), " but sondern maar men mais "));
    return has_negator(head) || (shares_auxiliary && has_negator(first));
  }

  // An argument such as "nobody" or "no boats" negates its triple.
  bool is_negative(int argument) const { return argument != 0 && has_negator(argument); }

  int particle_of(int verb) const {
    for (const int id : graph_.children(verb)) {
      if (graph_.basic_label(id) == "compound:prt") return id;
    }
    return 0;
  }

  const EnhancedGraph& graph_;
  std::vector<int> subjects_, objects_;
};

}  // namespace

bool is_negator(const Analysis& word) {
  return has_negative_feature(word) || is_listed_lemma(word, kNegators);
}

std::vector<Triple> find_triples(const EnhancedGraph& graph) {
  std::vector<Triple> triples;
  TripleFinder finder(graph);
  for (int head = 1; head <= graph.size(); ++head) finder.add_triples_of(head, triples);
  std::stable_sort(triples.begin(), triples.end(),
                   [](const Triple& a, const Triple& b) { return a.predicate < b.predicate; });
  return triples;
}

std::string TripleWriter::header() const {
  std::string line;
  {
    StringWriter writer(line);
    writer << "doc_id,sent_id,subject,predicate,object,negated,passive,particle,"
              "subject_text,predicate_text,object_text,lang";
    for (const std::string& field : fields_) write_csv_cell("meta." + field, writer << ',');
    writer << '\n';
  }
  return line;
}

void TripleWriter::write(const Document& document, std::string& out) const {
  StringWriter writer(out);
  EnhancedGraph graph;
  const auto lemma = [&](int id) -> std::string_view {
    if (id == 0) return {};
    return graph.word(id).lemma_or_form();
  };
  for (const Sentence& sentence : document.sentences) {
    if (sentence.words == 0) continue;
    graph.build(document, sentence);
    for (const Triple& triple : find_triples(graph)) {
      write_csv_cell(sentence.doc_id(), writer);
      write_csv_cell(sentence.id, writer << ',');
      for (const int id : {triple.subject, triple.predicate, triple.object})
        write_csv_cell(lemma(id), writer << ',');
      for (const bool flag : {triple.negated, triple.passive})
        writer << std::string_view(flag ? ",true" : ",false");
      write_csv_cell(lemma(triple.particle), writer << ',');
      for (const std::string& phrase : phrases_of(triple, graph, document, sentence))
        write_csv_cell(phrase, writer << ',');
      write_csv_cell(sentence.language, writer << ',');
      for (const std::string& field : fields_)
        write_csv_cell(meta_value(sentence, field), writer << ',');
      writer << '\n';
    }
  }
}

}  // namespace pydfs
