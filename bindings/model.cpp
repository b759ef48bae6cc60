#include "bindings.h"
#include "pipeline/format_1.h"
#include "pipeline/model_kinds.h"

namespace pydfs::bindings {
namespace {

template <class T>
bool put_if_typed(Archive& archive, const std::string& name, const py::array& values) {
  if (!values.dtype().is(py::dtype::of<T>())) return false;
  const auto flat = py::array_t<T, py::array::c_style>::ensure(values);
  archive.put(name, std::vector<T>(flat.data(), flat.data() + flat.size()));
  return true;
}

Archive to_archive(const std::map<std::string, py::array>& arrays) {
  Archive archive;
  for (const auto& [name, values] : arrays) {
    if (!put_if_typed<uint8_t>(archive, name, values) &&
        !put_if_typed<int16_t>(archive, name, values) &&
        !put_if_typed<int32_t>(archive, name, values)) {
      throw py::type_error(name + " must hold uint8, int16 or int32");
    }
  }
  return archive;
}

py::array copy_array(const Archive& archive, const std::string& name) {
  if (!archive.has(name)) throw ModelError("damaged model: no array " + name);
  const Archive::Array& array = archive.arrays().at(name);
  const py::dtype type(array.item_size == 1 ? "u1" : array.item_size == 2 ? "i2" : "i4");
  return py::array(type, array.bytes.size() / array.item_size, array.bytes.data());
}

py::list describe_templates(const std::string& text, const std::string& source) {
  py::list groups;
  for (const TemplateGroup& group : parse_templates(text, source)) {
    py::list templates;
    for (const Template& one : group.templates) {
      templates.append(py::make_tuple(one.text, one.reads_tree()));
    }
    groups.append(py::make_tuple(kGroupNames[group.kind], templates));
  }
  return groups;
}

}  // namespace

void register_model(py::module_& module) {
  module.attr("FORMAT_VERSION") = kFormatVersion;
  module.attr("MAX_WORDS") = kMaxWords;
  module.attr("MAX_WHOLE_WORDS") = kMaxWholeWords;
  module.attr("SCORE_UNIT") = kScoreUnit;
  module.attr("OFF") = Thresholds::kOff;
  module.attr("DICTIONARIES") = kDictionaries;
  module.attr("READ_BYTES") = Chunker::kReadBytes;
  module.attr("CONFIDENCE_START") = kConfidenceStart;
  module.attr("CONFIDENCE_STEP") = kConfidenceStep;
  module.def("parse_templates", describe_templates);

  module.attr("GROUP_KINDS") = std::vector(std::begin(kGroupNames), std::end(kGroupNames));

  py::class_<Archive>(module, "Archive")
      .def(py::init(&to_archive))
      .def_static(
          "load", [](const std::string& path) { return to_current_format(Archive::load(path)); },
          WithoutGil())
      .def_static(
          "from_bytes",
          [](std::string_view bytes) { return to_current_format(Archive::from_bytes(bytes)); })
      .def("to_bytes", [](const Archive& archive) { return py::bytes(archive.to_bytes()); })
      .def("checksum", &Archive::checksum)
      .def_property_readonly("version", &Archive::file_version)
      .def_property_readonly("language", [](const Archive& a) { return py::bytes(a.language()); })
      .def("sections", &Archive::sections)
      .def("__contains__", &Archive::has)
      .def("without",
           [](Archive archive, std::string_view section) {
             archive.remove_section(section);
             return archive;
           })
      .def("array", copy_array)
      .def("numbers",  // without numpy, which parsing never imports
           [](const Archive& archive, const std::string& name) {
             const Span<const int32_t> values = archive.get<int32_t>(name);
             return std::vector(values.begin(), values.end());
           })
      .def("text", [](const Archive& archive,
                      const std::string& name) { return py::bytes(archive.text(name)); })
      .def("__or__", [](Archive archive, const Archive& changes) {
        archive.update(changes);
        return archive;
      });

  py::class_<Thresholds>(module, "Thresholds")
      .def(py::init<size_t>())
      .def_readwrite("label_margin", &Thresholds::label_margin)
      .def_readwrite("vine", &Thresholds::vine)
      .def_readwrite("cascade", &Thresholds::cascade)
      .def_readwrite("dictionary", &Thresholds::dictionary)
      .def_readwrite("unused_stages", &Thresholds::unused_stages)
      .def_readwrite("margins", &Thresholds::margins)
      .def_readwrite("winners", &Thresholds::winners)
      .def("copy", [](const Thresholds& thresholds) { return thresholds; })
      .def("to_row", &Thresholds::to_row);

  // For training and measuring, where a hashed model gets its words already tagged.
  module.def("open_model", [](const Archive& archive) {
    return open_model(archive, SparseModel::kWithoutTagger);
  });
  module.def("blank_tuning", [](size_t stages) {
    Archive archive;
    Model::add_blank_tuning(stages, archive);
    return archive;
  });
  py::class_<Model>(module, "Model")
      .def_property_readonly("archive", [](const Model& model) { return model.archive(); })
      .def_property_readonly("stages", &Model::stages)
      .def("thresholds", &Model::thresholds);
  py::class_<SparseModel, Model>(module, "SparseModel")
      .def("with_first_templates", &SparseModel::with_first_templates)
      .def("arc_units", [](const SparseModel& model) {
        std::vector<int> units;
        for (const Group& group : model.groups(kArcGroup)) units.push_back(group.unit());
        return units;
      });
  py::class_<LexicalModel, SparseModel>(module, "LexicalModel");
}

}  // namespace pydfs::bindings
