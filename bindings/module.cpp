#include "base/error.h"
#include "base/simd.h"
#include "bindings.h"

namespace {

// A message may quote a damaged file, so it need not be valid UTF-8.
void raise(const char* type, const std::exception& error) {
  namespace py = pybind11;
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
  py::set_error(py::module_::import("pydfs._base.errors").attr(type), message);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace pydfs;
  pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      raise("InputError", error);
    } catch (const ModelError& error) {
      raise("ModelError", error);
    }
  });
  module.def("instructions", [] { return kInstructionNames[instructions()]; });
  bindings::register_model(module);
  bindings::register_documents(module);
  bindings::register_languages(module);
  bindings::register_parsing(module);
  bindings::register_search(module);
  bindings::register_streams(module);
  bindings::register_decoders(module);
  bindings::register_dense(module);
  bindings::register_corpus(module);
  bindings::register_training(module);
}
