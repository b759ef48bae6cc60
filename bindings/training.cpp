#include "bindings.h"
#include "train/blank_model.h"
#include "train/measure.h"
#include "train/ranking.h"
#include "train/trainers.h"

namespace pydfs::bindings {
namespace {

void read_corpus(Corpus& corpus, const py::function& read, const std::string& source) {
  Chunker chunks = chunks_of(read, source);
  const py::gil_scoped_release released;
  for (Chunk chunk; chunks.next(chunk);) corpus.add(chunk);
}

// For each sentence: its words, and how many of them have a head and a label.
py::array count_annotation(const Corpus& corpus) {
  std::vector<int32_t> counts;
  for (size_t sentence = 0; sentence < corpus.size(); ++sentence) {
    const Example example = corpus[sentence];
    const auto given = [](Span<const int> values) {
      return static_cast<int>(
          std::count_if(values.begin(), values.end(), [](int v) { return v >= 0; }));
    };
    counts.insert(counts.end(), {example.size(), given(example.heads), given(example.labels)});
  }
  return to_array(counts).reshape({static_cast<py::ssize_t>(corpus.size()), py::ssize_t{3}});
}

template <auto kTrain>
Archive train(const Model& model, const Sample& sample, uint64_t seed, int passes,
              const std::function<void(size_t)>& progress) {
  const Schedule schedule{seed, passes, progress};
  const py::gil_scoped_release released;
  return kTrain(model, sample, schedule);
}

void register_corpus(py::module_& module) {
  py::class_<Corpus>(module, "Corpus")
      .def(py::init<bool>())
      .def("read", read_corpus)
      .def("counts", count_annotation)
      .def_property_readonly("faults", &Corpus::faults)
      .def_property_readonly("broken", &Corpus::broken)
      .def_property_readonly("lines", &Corpus::lines);
  py::class_<Sample>(module, "Sample")
      .def(py::init<const Corpus&, const std::vector<int32_t>&>(), py::keep_alive<1, 2>());
}

void register_measurement(py::module_& module) {
  py::class_<Measurement>(module, "Measurement")
      .def_property_readonly("right_heads", [](Measurement& m) { return to_array(m.right_heads); })
      .def_property_readonly("right_labels",
                             [](Measurement& m) { return to_array(m.right_labels); })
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
      [](const Model& model, const Sample& sample, const std::vector<int32_t>& thresholds,
         bool labels, bool gold_wins, WinnerExamples* examples) {
        return measure(model, sample, to_thresholds(model, thresholds), labels, gold_wins,
                       examples);
      },
      "model"_a, "sample"_a, "thresholds"_a, "labels"_a = false, "gold_wins"_a = false,
      "examples"_a = nullptr, WithoutGil());
  module.def(
      "profile_stages",
      [](const Model& model, const Sample& sample, const std::vector<int32_t>& thresholds) {
        const StageProfile profile =
            profile_stages(model, sample, to_thresholds(model, thresholds));
        return std::tuple(profile.seconds, profile.undetermined_arcs, profile.open_words);
      },
      WithoutGil());
}

}  // namespace

void register_training(py::module_& module) {
  register_corpus(module);
  register_measurement(module);
  module.def(
      "blank_model",
      [](const Sample& sample, const std::string& templates) {
        return Model(blank_model(sample, templates));
      },
      WithoutGil());
  module.def("train_arcs", train<train_arcs>);
  module.def("train_siblings", train<train_siblings>);
  module.def("train_labels", train<train_labels>);
  module.def("train_vine", train<train_vine>);
  module.def(
      "rank_templates",
      [](const Model& model, const Sample& held_out, size_t first, size_t last) {
        std::vector<std::pair<std::string, double>> ranking;
        for (auto& [text, accuracy] : rank_templates(model, held_out, first, last)) {
          ranking.emplace_back(text, accuracy);
        }
        return ranking;
      },
      WithoutGil());
}

}  // namespace pydfs::bindings
