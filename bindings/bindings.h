#pragma once

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <string>
#include <vector>

#include "cascade/model.h"
#include "formats/conllu_reader.h"
#include "gil.h"

namespace pydfs::bindings {

namespace py = pybind11;
using namespace py::literals;
using WithoutGil = py::call_guard<ReleasedGil>;

void register_model(py::module_& module);
void register_documents(py::module_& module);
void register_languages(py::module_& module);
void register_parsing(py::module_& module);
void register_streams(py::module_& module);
void register_search(py::module_& module);
void register_decoders(py::module_& module);
void register_dense(py::module_& module);
void register_corpus(py::module_& module);
void register_training(py::module_& module);

// Chunks of what `read` returns until it returns no bytes. Call `next` without the GIL.
inline Chunker chunks_of(const py::function& read, const std::string& source,
                         Format format = Format::kConllu,
                         std::shared_ptr<const Record> record = {}) {
  return Chunker(
      [&read](std::string& buffer) {
        return with_gil([&] {
          const py::bytes block = read();
          buffer += std::string_view(block);
          return !std::string_view(block).empty();
        });
      },
      source, format, std::move(record));
}

// Converts a `pydfs._io.records.Record`, or None.
inline std::shared_ptr<const Record> record_of(const py::handle& given) {
  if (given.is_none()) return {};
  using Meta = decltype(Record::meta);
  auto [id, prefix, meta, json] =
      given.cast<std::tuple<std::string, std::string, Meta, std::vector<std::string>>>();
  const bool own_numbers = !prefix.empty();
  return std::make_shared<Record>(
      Record{std::move(id), std::move(meta), std::move(json), std::move(prefix), own_numbers});
}

template <class T>
py::array_t<T> to_array(const std::vector<T>& values) {
  return py::array_t<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

}  // namespace pydfs::bindings
