#include "bindings.h"
#include "search/match_writer.h"
#include "text/tree_errors.h"

namespace pydfs::bindings {
namespace {

using search::Query;

// `compile` makes a function that says which strings fit, from an expression's three fields.
std::shared_ptr<Query> make_query(std::string_view text, const py::function& compile) {
  search::Pattern pattern(text);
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

// The IDs of the words of one sentence's matches, end to end.
std::vector<int> find(const Query& query, const Document& document, size_t number,
                      const std::string& source) {
  const Sentence& sentence = document.sentences.at(number);
  if (query.pattern().needs_trees) {
    if (sentence.words > 0 && !document.has_heads(sentence)) {
      throw InputError(source, sentence.line, "the sentence has no tree; parse it first");
    }
    const auto faults = tree_errors(document, sentence, source, false);
    if (!faults.empty()) throw InputError(faults.front());
  }
  std::vector<int> ids;
  search::find_matches(query, document, {&sentence, 1}, source, [&](auto&, search::Match match) {
    return ids.insert(ids.end(), match.begin(), match.end()), true;
  });
  return ids;
}

}  // namespace

void register_search(py::module_& module) {
  py::class_<Query, std::shared_ptr<Query>>(module, "Query")
      .def(py::init(&make_query))
      .def_property_readonly("nodes", [](const Query& query) { return query.pattern().nodes; })
      .def("find", find);
  py::class_<search::MatchWriter>(module, "MatchWriter")
      .def(py::init<std::shared_ptr<Query>, std::string_view, const std::vector<std::string>&,
                    size_t>())
      .def("header", [](const search::MatchWriter& writer) { return py::bytes(writer.header()); });
}

}  // namespace pydfs::bindings
