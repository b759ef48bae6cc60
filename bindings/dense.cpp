#include "bindings.h"
#include "dense/word_keys.h"
#include "train/dense/recurrence.h"
#include "train/dense/row_quantization.h"

namespace pydfs::bindings {
namespace {

using Floats = py::array_t<float, py::array::c_style>;

// A row for each form, UPOS, XPOS and FEATS.
py::array keys_of(const std::vector<std::array<std::string, 4>>& words) {
  std::vector<uint32_t> keys;
  for (const auto& [form, upos, xpos, feats] : words) {
    for (const uint32_t key : word_keys({form, {}, upos, xpos, feats})) keys.push_back(key);
  }
  return to_array(keys).reshape({py::ssize_t(words.size()), py::ssize_t{kWordKeys}});
}

void check_sizes(const Recurrence& self, const Floats& weights, const Floats& gates) {
  const size_t size = 6 * self.width();
  if (self.width() % kProductColumns != 0 || size_t(weights.size()) != size * self.width() ||
      size_t(gates.size()) != size * self.words()) {
    throw py::value_error("the arrays do not fit the layer");
  }
}

py::tuple quantized_rows(const Floats& rows, const Floats& centres, const Floats& factors) {
  if (rows.ndim() != 2 || rows.shape(1) != centres.size() || factors.size() != centres.size())
    throw py::value_error("each column needs a centre and a factor");
  py::array_t<uint8_t> levels({rows.shape(0), rows.shape(1)});
  Floats steps({rows.shape(0), py::ssize_t{1}});
  {
    py::gil_scoped_release released;
    quantize_rows({rows.data(), size_t(rows.size())}, {centres.data(), size_t(centres.size())},
                  factors.data(), levels.mutable_data(), steps.mutable_data());
  }
  return py::make_tuple(levels, steps);
}

}  // namespace

void register_dense(py::module_& module) {
  module.def("word_keys", keys_of);
  module.def("quantize_rows", quantized_rows);
  module.attr("ZERO_LEVEL") = kZeroLevel;
  py::class_<Recurrence>(module, "Recurrence")
      .def(py::init([](const std::vector<int64_t>& lengths, size_t width) {
        return Recurrence({lengths.data(), lengths.size()}, width);
      }))
      .def("forward",
           [](Recurrence& self, const Floats& weights, Floats gates) {
             check_sizes(self, weights, gates);
             const std::vector<size_t> shape{self.words(), 2 * self.width()};
             Floats cells(shape), states(shape), before(shape);
             self.forward(weights.data(), gates.mutable_data(), cells.mutable_data(),
                          states.mutable_data(), before.mutable_data());
             return py::make_tuple(cells, states, before);
           })
      .def("backward", [](Recurrence& self, const Floats& weights, const Floats& cells,
                          const Floats& state_gradient, Floats gates) {
        check_sizes(self, weights, gates);
        if (3 * cells.size() != gates.size() || state_gradient.size() != cells.size())
          throw py::value_error("the arrays do not fit the layer");
        self.backward(weights.data(), cells.data(), state_gradient.data(), gates.mutable_data());
      });
}

}  // namespace pydfs::bindings
