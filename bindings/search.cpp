#include "bindings.h"
#include "search/collocations.h"
#include "search/match_writer.h"
#include "text/tree_errors.h"
#include "ud/phrases.h"

namespace pydfs::bindings {
namespace {

using search::Query;

// `compile` takes an expression's three fields, and returns a function that matches strings.
std::shared_ptr<Query> make_query(std::string_view text, const py::function& compile,
                                  bool enhanced) {
  search::Pattern pattern(text);
  pattern.enhanced = enhanced;
  // The query may outlive its Python object, so the last owner takes the lock to let go of these.
  const std::shared_ptr<py::list> deciders(new py::list, [](py::list* list) {
    const py::gil_scoped_acquire gil;
    delete list;
  });
  for (const search::Expression& one : pattern.expressions) {
    deciders->append(compile(one.text, one.literal, one.character));
  }
  const auto decide = [deciders](int number, const std::vector<std::string_view>& strings) {
    return with_gil([&] { return (*deciders)[number](strings).cast<std::vector<bool>>(); });
  };
  return std::make_shared<Query>(std::move(pattern), decide);
}

// Each condition is a column's name, the key of an item in that column or None, and a value.
py::list conditions_of(const Query& query) {
  const auto as_tuple = [](const search::Expression& one) {
    return py::make_tuple(one.text, one.literal, one.character);
  };
  py::list conditions;
  for (const auto& [field, value] : query.pattern().conditions) {
    py::object key = py::none();
    if (field.key_expression != search::kNone) {
      key = as_tuple(query.pattern().expressions[field.key_expression]);
    } else if (!field.key.empty() && !field.entity) {
      key = as_tuple({field.key, true, value.character});
    }
    conditions.append(py::make_tuple(search::column_name(field), key, as_tuple(value)));
  }
  return conditions;
}

void check_tree(const Document& document, const Sentence& sentence, const std::string& source) {
  if (sentence.words > 0 && !document.has_heads(sentence)) {
    throw InputError(source, sentence.line, "the sentence has no tree; parse it first");
  }
  const auto errors = tree_errors(document, sentence, source, false);
  if (!errors.empty()) throw InputError(errors.front());
}

// Each has the fields of `pydfs.Triple`, with IDs for words.
py::list triples_of(const Document& document, size_t number, const std::string& source) {
  const Sentence& sentence = document.sentences.at(number);
  check_tree(document, sentence, source);
  if (!document.has_whole_tree(sentence))
    throw InputError(source, sentence.line, "the sentence has only part of a tree; parse it first");
  EnhancedGraph graph;
  graph.build(document, sentence);
  py::list triples;
  for (const Triple& one : find_triples(graph)) {
    triples.append(py::make_tuple(one.subject, one.predicate, one.object, one.negated, one.passive,
                                  one.particle, phrases_of(one, graph, document, sentence)));
  }
  return triples;
}

// Returns the word IDs of all the matches in one sentence, concatenated.
std::vector<int> find(const Query& query, const Document& document, size_t number,
                      const std::string& source) {
  const Sentence& sentence = document.sentences.at(number);
  if (query.pattern().needs_trees) check_tree(document, sentence, source);
  Document enhanced;
  if (query.pattern().enhanced) {
    enhanced.append(document, number, 1);
    add_enhanced_dependencies(enhanced);
  }
  const Document& searched = query.pattern().enhanced ? enhanced : document;
  const Sentence& own = query.pattern().enhanced ? enhanced.sentences[0] : sentence;
  std::vector<int> ids;
  search::find_matches(query, searched, {&own, 1}, source, [&](auto&, search::Match match) {
    return ids.insert(ids.end(), match.begin(), match.end()), true;
  });
  return ids;
}

}  // namespace

void register_search(py::module_& module) {
  py::class_<Query, std::shared_ptr<Query>>(module, "Query")
      .def(py::init(&make_query))
      .def_property_readonly("nodes", [](const Query& query) { return query.pattern().nodes; })
      .def_property_readonly("conditions", conditions_of)
      .def_property_readonly("enhanced",
                             [](const Query& query) { return query.pattern().enhanced; })
      .def("find", find);
  module.def("triples", triples_of);
  py::class_<TripleWriter>(module, "TripleWriter")
      .def(py::init<std::vector<std::string>>())
      .def("header", [](const TripleWriter& writer) { return py::bytes(writer.header()); });
  py::class_<search::CollocationWriter>(module, "CollocationWriter")
      .def(py::init<std::vector<std::string>, std::string, std::vector<std::string>>());
  py::class_<search::CollocationCounts>(module, "CollocationCounts")
      .def(py::init())
      .def("add", &search::CollocationCounts::add)
      .def("totals", &search::CollocationCounts::totals);
  py::class_<search::MatchWriter>(module, "MatchWriter")
      .def(py::init<std::shared_ptr<Query>, std::string_view, const std::vector<std::string>&,
                    size_t, std::vector<std::string>>())
      .def("counted_meta_fields", &search::MatchWriter::counted_meta_fields)
      .def("header", [](const search::MatchWriter& writer) { return py::bytes(writer.header()); });
}

}  // namespace pydfs::bindings
