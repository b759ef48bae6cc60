// Bindings for the comparison methods in cpp/methods.
#include "bindings.h"
#include "lexical/word_statistics.h"
#include "methods/arc_table.h"
#include "methods/lexical_trainer.h"
#include "methods/priorities.h"

namespace pydfs::bindings {
namespace {

template <class T>
using Numbers = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
Span<const T> as_span(const Numbers<T>& values) {
  return {values.data(), static_cast<size_t>(values.size())};
}

void register_arc_table(py::module_& module) {
  py::class_<ArcTable> table(module, "ArcTable");
  table.def(py::init<const SparseModel&, const Sample&>(), WithoutGil())
      .def("take_matrix",
           [](ArcTable& t) {
             return py::make_tuple(to_array(std::exchange(t.columns, {})),
                                   to_array(std::exchange(t.row_starts, {})));
           })
      .def("best_trees",
           [](const ArcTable& t, size_t first, size_t last, const Numbers<double>& scores) {
             return to_array(t.best_trees(first, last, as_span(scores)));
           });
  const auto column = [&](const char* name, auto member) {
    table.def(name, [member](const ArcTable& t) { return to_array(t.*member); });
  };
  column("forms", &ArcTable::forms);
  column("sentence_starts", &ArcTable::sentence_starts);
  column("heads", &ArcTable::heads);
  column("modifiers", &ArcTable::modifiers);
  column("gold", &ArcTable::gold);
  module.def("word_pair_slots", [](const SparseModel& model, const Numbers<uint32_t>& heads,
                                   const Numbers<uint32_t>& modifiers) {
    return to_array(word_pair_slots(model, as_span(heads), as_span(modifiers)));
  });
}

void register_priorities(py::module_& module) {
  module.attr("PRIORITY_FEATURES") =
      std::vector(std::begin(kPriorityFeatures), std::end(kPriorityFeatures));
  py::class_<AgendaExamples>(module, "AgendaExamples")
      .def(py::init<const Model&, const Sample&, const Thresholds&>(), WithoutGil())
      .def("__len__", &AgendaExamples::size)
      .def("words", &AgendaExamples::words)
      .def("time_decoders", &AgendaExamples::time_decoders)
      .def("run", [](const AgendaExamples& examples, size_t sentence, const PriorityVector& weights,
                     double beam, bool explores, double oracle_share, uint64_t seed) {
        const AgendaRun run = examples.run(sentence, {weights, beam, explores, oracle_share}, seed);
        return std::tuple(run.pops, run.right_heads, run.gradient);
      });
}

}  // namespace

void register_methods(py::module_& module) {
  module.attr("SIMILAR_WORDS") = WordStatistics::kSimilarWords;
  module.attr("SIMILARITY_UNIT") = WordStatistics::kWeightUnit;
  module.def("count_word_contexts", count_word_contexts, WithoutGil());
  register_arc_table(module);
  register_priorities(module);
}

}  // namespace pydfs::bindings
