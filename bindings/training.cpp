#include "bindings.h"
#include "train/measure/measure.h"
#include "train/sparse/blank_model.h"
#include "train/sparse/ranking.h"
#include "train/sparse/trainers.h"

namespace pydfs::bindings {

void register_text_training(py::module_& module);
void register_methods(py::module_& module);

namespace {

Thresholds checked(const Thresholds& thresholds, const Model& model) {
  return {thresholds.to_row(), model.stages()};
}

void register_measurement(py::module_& module) {
  py::class_<Measurement>(module, "Measurement")
      .def_property_readonly("right_heads", [](Measurement& m) { return to_array(m.right_heads); })
      .def_property_readonly("right_labels",
                             [](Measurement& m) { return to_array(m.right_labels); })
      .def_property_readonly("right_tags", [](Measurement& m) { return to_array(m.right_tags); })
      .def_property_readonly("heads", [](Measurement& m) { return to_array(m.heads); })
      .def_property_readonly("parts", [](Measurement& m) { return m.cost.parts; })
      .def_property_readonly("leads", [](Measurement& m) { return to_array(m.leads); })
      .def_property_readonly("spent", [](Measurement& m) { return m.cost.spent; })
      .def_property_readonly("unpruned", [](Measurement& m) { return m.cost.unpruned; })
      .def_readonly("seconds", &Measurement::seconds);
  py::class_<WinnerExamples>(module, "WinnerExamples")
      .def(py::init())
      .def("arrays", [](const WinnerExamples& e) {
        return py::make_tuple(to_array(e.values), to_array(e.columns), to_array(e.row_starts),
                              to_array(e.correct));
      });
  module.def(
      "measure",
      [](const Model& model, const Sample& sample, const Thresholds& thresholds, bool labels,
         bool gold_wins, WinnerExamples* examples) {
        return measure(model, sample, checked(thresholds, model), labels, gold_wins, examples);
      },
      "model"_a, "sample"_a, "thresholds"_a, "labels"_a = false, "gold_wins"_a = false,
      "examples"_a = nullptr, WithoutGil());
  module.def(
      "profile_stages",
      [](const Model& model, const Sample& sample, const Thresholds& thresholds) {
        const StageProfile profile = profile_stages(model, sample, checked(thresholds, model));
        return std::tuple(profile.seconds, profile.undetermined_arcs, profile.open_words);
      },
      WithoutGil());
}

}  // namespace

void register_training(py::module_& module) {
  py::class_<Schedule>(module, "Schedule")
      .def(py::init<uint64_t, int, double, std::function<void(size_t)>>());
  module.def("train_tagger", train_tagger, WithoutGil());
  register_text_training(module);
  register_measurement(module);
  register_methods(module);
  module.def(
      "blank_model",
      [](const Sample& sample, const std::string& templates) {
        return SparseModel(blank_model(sample, templates), SparseModel::kWithoutTagger);
      },
      WithoutGil());
  module.def("train_arcs", train_arcs, WithoutGil());
  module.def("train_siblings", train_siblings, WithoutGil());
  module.def("train_labels", train_labels, WithoutGil());
  module.def("train_vine", train_vine, WithoutGil());
  module.def(
      "rank_templates",
      [](const SparseModel& model, const Sample& held_out, size_t first, size_t last) {
        std::vector<std::pair<std::string, double>> ranking;
        for (auto& [text, accuracy] : rank_templates(model, held_out, first, last)) {
          ranking.emplace_back(text, accuracy);
        }
        return ranking;
      },
      WithoutGil());
}

}  // namespace pydfs::bindings
