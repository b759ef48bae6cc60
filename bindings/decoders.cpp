#include "bindings.h"
#include "decode/chu_liu_edmonds.h"
#include "decode/eisner.h"
#include "methods/agenda.h"

namespace pydfs::bindings {
namespace {

using Matrix = py::array_t<double, py::array::c_style | py::array::forcecast>;

// Minus infinity forbids an arc. Returns no heads if that leaves no tree.
template <class Decoder>
std::vector<int> decode(const Matrix& matrix, bool single_root) {
  const auto scores = matrix.unchecked<2>();
  const ReleasedGil released;
  Graph<double> graph;
  graph.reset(static_cast<int>(std::min(scores.shape(0), scores.shape(1))) - 1);
  for (int word = 1; word <= graph.words; ++word) {
    for (int head = 0; head <= graph.words; ++head) {
      const double score = scores(head, word);
      if (head != word && is_possible(score)) graph.arcs.push_back({head, word, score});
    }
  }
  std::vector<int> tree, heads;
  if (graph.words < 1 || !Decoder().decode(graph, single_root, tree)) return heads;
  for (int word = 1; word <= graph.words; ++word) heads.push_back(graph.arcs[tree[word]].head);
  return heads;
}

}  // namespace

void register_decoders(py::module_& module) {
  module.def("agenda", decode<Agenda>);
  module.def("eisner", decode<Eisner<double>>);
  module.def("chu_liu_edmonds", decode<ChuLiuEdmonds<double>>);
}

}  // namespace pydfs::bindings
