// Subject-predicate-object triples, read off the enhanced graph.
#pragma once

#include <string>
#include <vector>

#include "ud/enhanced_graph.h"

namespace pydfs {

// Words are IDs, and 0 stands for none. The subject is the agent, whatever the voice.
struct Triple {
  int subject, predicate, object;
  int particle;  // of a phrasal or separable verb
  bool negated, passive;
};

bool is_negator(const Analysis& word);

// Returns the triples in the order of their predicates. Each has a subject or an object.
std::vector<Triple> find_triples(const EnhancedGraph& graph);

// Writes a document's triples as CSV, in place of the document. Threads may share one.
class TripleWriter {
 public:
  // Each of these metadata fields gets a column.
  explicit TripleWriter(std::vector<std::string> fields) : fields_(std::move(fields)) {}

  std::string header() const;
  void write(const Document& document, std::string& out) const;

 private:
  std::vector<std::string> fields_;
};

}  // namespace pydfs
