#include "train/common/corpus.h"

#include "bindings.h"
#include "formats/conllu_writer.h"
#include "tokenize/text_reader.h"
#include "train/common/word_features.h"

namespace pydfs::bindings {
namespace {

void read_corpus(Corpus& corpus, const py::function& read, const std::string& source,
                 bool model_labelled) {
  Chunker chunks = chunks_of(read, source);
  const ReleasedGil released;
  for (Chunk chunk; chunks.next(chunk);) corpus.add(chunk, model_labelled);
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
    const auto words = static_cast<int>(corpus.ids(sentence).size());
    counts.insert(counts.end(), {words, given(example.heads), given(example.labels)});
  }
  return to_array(counts).reshape({static_cast<py::ssize_t>(corpus.size()), py::ssize_t{3}});
}

template <int Corpus::Ids::* kField>
py::array column(const Sample& sample) {
  std::vector<int32_t> values;
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Ids& word : sample.corpus().ids(sentence)) values.push_back(word.*kField);
  }
  return to_array(values);
}

// Of the sample's words, once they are encoded with given tags and with predicted ones.
size_t count_right_tags(const Sample& sample) {
  size_t right = 0;
  for (const Example& example : sample.examples()) {
    for (int at = 0; at < example.size(); ++at)
      right += example.words[at].atoms[kAtomUpos] == example.predicted[at].atoms[kAtomUpos];
  }
  return right;
}

py::array form_keys(const std::vector<std::string>& forms) {
  std::vector<uint32_t> keys;
  for (const std::string& form : forms) {
    WordCode code;
    encode_form(form, code.atoms);
    keys.push_back(code.atoms[kAtomForm]);
  }
  return to_array(keys);
}

// Raw text as a stream of untagged CoNLL-U, with a tokenizer alone.
class TokenizedText {
 public:
  TokenizedText(const Archive& archive, py::function read, const std::string& source)
      : archive_(archive),
        model_(archive_),
        reader_(model_),
        read_(std::move(read)),
        chunks_(chunks_of(read_, source, Format::kText)) {}

  py::bytes read() {
    std::string conllu;
    {
      const ReleasedGil released;
      for (Chunk chunk; conllu.empty() && chunks_.next(chunk);) {
        Document document;
        reader_.read(chunk, document);
        number_sentences(document, std::exchange(next_id_, next_id_ + document.sentences.size()));
        write_conllu(document, conllu);
      }
    }
    return conllu;
  }

 private:
  Archive archive_;
  TokenizerModel model_;
  TextReader reader_;
  py::function read_;
  Chunker chunks_;
  uint64_t next_id_ = 1;
};

}  // namespace

void register_corpus(py::module_& module) {
  py::class_<Corpus>(module, "Corpus")
      .def(py::init<bool>())
      .def("read", read_corpus)
      .def("counts", count_annotation)
      .def("forms", [](const Corpus& corpus) { return corpus.forms().all(); })
      .def("tags", [](const Corpus& corpus) { return corpus.tags().all(); })
      .def("reserve_codes", &Corpus::reserve_codes)
      .def(
          "encode",
          [](Corpus& corpus, const Archive& tagger, const Sample& sample, bool predicted) {
            corpus.encode(TaggerModel(tagger), sample.sentences(), predicted);
          },
          WithoutGil())
      .def("__len__", &Corpus::size)
      .def_property_readonly("errors", &Corpus::errors)
      .def_property_readonly("broken", &Corpus::broken)
      .def_property_readonly("lines", &Corpus::lines);
  py::class_<Sample>(module, "Sample")
      .def(py::init<const Corpus&, std::vector<int32_t>, bool>(), py::keep_alive<1, 2>())
      .def("form_ids", column<&Corpus::Ids::form>)
      .def("count_right_tags", count_right_tags)
      .def("tag_ids", column<&Corpus::Ids::tag>)
      .def("word_features",
           [](const Sample& sample, const Archive& classes, std::string_view templates) {
             return to_array(word_features(sample, WordClasses(classes), templates));
           });
  py::class_<TokenizedText>(module, "TokenizedText")
      .def(py::init<const Archive&, py::function, const std::string&>())
      .def("read", &TokenizedText::read);
  module.attr("CLASS_BITS") = py::make_tuple(WordClasses::kClassBits, WordClasses::kCoarseBits);
  module.def("form_keys", form_keys);
  module.def("hash_table", [](const std::map<uint32_t, int32_t>& entries) {
    return to_array(HashTable::build(entries));
  });
}

}  // namespace pydfs::bindings
