// The document in columns, and Python's objects made from it.
#include <array>

#include "base/hash.h"
#include "bindings.h"
#include "formats/conllu_writer.h"
#include "formats/word_table.h"
#include "text/rows.h"

namespace pydfs::bindings {
namespace {

PyObject* checked(PyObject* made) {
  if (!made) throw py::error_already_set();
  return made;
}

// Words and tags repeat, so most strings are found here. The GIL guards it.
PyObject* new_string(std::string_view text) {
  struct Slot {
    PyObject* object = nullptr;
    std::string_view text;
  };
  static std::array<Slot, 1 << 14> recent;
  if (text.empty()) return Py_NewRef(Py_None);
  Slot& slot = recent[hash_text(text) % recent.size()];
  if (slot.text == text) return Py_NewRef(slot.object);
  PyObject* made = checked(PyUnicode_DecodeUTF8(text.data(), text.size(), nullptr));
  if (text.size() > 200) return made;
  if (const char* bytes = PyUnicode_AsUTF8(made)) {
    Py_XDECREF(slot.object);
    slot = {Py_NewRef(made), {bytes, text.size()}};
  } else {
    PyErr_Clear();
  }
  return made;
}

PyObject* new_number(bool present, uint64_t number) {
  return present ? checked(PyLong_FromLongLong(number)) : Py_NewRef(Py_None);
}

// `type` is a named tuple of twelve fields.
py::tuple make_words(const Document& document, size_t number, const py::type& type) {
  const Sentence& sentence = document.sentences.at(number);
  auto* const word_type = reinterpret_cast<PyTypeObject*>(type.ptr());
  if (!PyType_IsSubtype(word_type, &PyTuple_Type)) throw py::type_error("not a type of tuple");
  py::tuple words(sentence.words);
  std::string scratch;
  for (uint32_t index = 0; index < sentence.words; ++index) {
    PyObject* word = checked(word_type->tp_alloc(word_type, 12));
    PyTuple_SET_ITEM(words.ptr(), index, word);
    PyObject_GC_UnTrack(word);  // It holds only strings and numbers, so it is in no cycle.
#if PY_VERSION_HEX >= 0x030E0000
    reinterpret_cast<PyTupleObject*>(word)->ob_hash = -1;
#endif
    int field = 0;
    const auto put = [&](PyObject* value) { PyTuple_SET_ITEM(word, field++, value); };
    const size_t at = sentence.first_word + index;
    const Analysis& cells = document.analyses[at];
    put(new_number(true, index + 1));
    for (const auto text : {cells.form, cells.known_lemma(), cells.upos, cells.xpos, cells.feats}) {
      put(new_string(text));
    }
    put(new_number(document.heads[at] != kNoHead, document.heads[at]));
    put(new_string(document.labels[at]));
    put(new_string(document.deps[at]));
    put(new_string(whole_misc(document, at, scratch)));
    const CharSpan span = document.spans[at];
    put(new_number(!span.empty(), span.start));
    put(new_number(!span.empty(), span.end));
  }
  return words;
}

// The sentence with that number, or all for none.
Span<const Sentence> some(const Document& document, std::optional<size_t> number) {
  if (!number) return document.sentences;
  return {&document.sentences.at(*number), 1};
}

// Spans travel in pickles as pairs of 64-bit numbers.
py::bytes pack_spans(const Document& document, std::optional<size_t> number) {
  std::vector<CharSpan> spans;
  for (const Sentence& sentence : some(document, number)) {
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      if (!document.spans[word].empty()) spans.push_back(document.spans[word]);
    }
  }
  return {reinterpret_cast<const char*>(spans.data()), spans.size() * sizeof(CharSpan)};
}

Document from_conllu(std::string text, std::string source, size_t line, std::string_view spans) {
  Chunk chunk{std::move(text), std::move(source), line};
  chunk.clean = true;
  Document views, document;
  read_conllu(chunk, views);
  document.append_copy(views, 0, views.sentences.size());
  const size_t count = std::min(spans.size() / sizeof(CharSpan), document.words());
  if (count > 0)
    std::memcpy(document.spans.fill(count).data(), spans.data(), count * sizeof(CharSpan));
  return document;
}

// `columns` has forms, lemmas, UPOS, XPOS and FEATS, of which all but the first may be empty.
Document from_words(const std::array<std::vector<std::string_view>, 5>& columns,
                    const std::vector<uint32_t>& sizes) {
  Document views, document;
  for (const uint32_t size : sizes) {
    Sentence& sentence = views.sentences.emplace_back();
    sentence.first_word = views.words(), sentence.words = size, sentence.line = 1;
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const auto value = [&](int column) {
        const std::string_view text = columns[column].empty() ? "" : trim(columns[column].at(word));
        return text == "_" ? "" : text;
      };
      views.analyses.push_back({columns[0].at(word), value(1), value(2), value(3), value(4)});
    }
  }
  views.heads.resize(views.words(), kNoHead);
  views.labels.resize(views.words());
  document.append_copy(views, 0, sizes.size());
  return document;
}

py::list multiwords(const Document& document, size_t number) {
  py::list tokens;
  for (const NonWordLine& non_word : document.non_words_of(document.sentences.at(number))) {
    if (non_word.kind != NonWordLine::kMultiword) continue;
    tokens.append(py::make_tuple(non_word.words_before + 1, non_word.words_before + non_word.words,
                                 cell_of(non_word.row, kForm), cell_of(non_word.row, kMisc)));
  }
  return tokens;
}

// Gives, chunk by chunk, a document for each sentence.
class SentenceReader {
 public:
  SentenceReader(py::function read, const std::string& source)
      : read_(std::move(read)), chunks_(chunks_of(read_, source)) {}

  std::vector<Document> next() {
    views_.clear();
    while (views_.sentences.empty() && chunks_.next(chunk_)) read_conllu(chunk_, views_);
    return each_sentence(views_);
  }

 private:
  py::function read_;
  Chunker chunks_;
  Chunk chunk_;
  Document views_;
};

// Returns the fields of a `pydfs._io.records.Record`.
py::tuple record_at(const Document& document, size_t number) {
  static const Record none;
  const Record* found = document.sentences.at(number).record.get();
  const Record& record = found ? *found : none;
  return py::make_tuple(record.id, record.id_prefix, record.meta, record.meta_json);
}

// Makes the whole document one record. Sentences from raw text get its prefix before their IDs.
void set_record(Document& document, const py::object& given) {
  const std::shared_ptr<const Record> record = record_of(given);
  for (Sentence& sentence : document.sentences) {
    sentence.record = record;
    if (sentence.has_own_comments || !record) continue;
    sentence.id = document.store.keep(record->id_prefix + std::string(sentence.id));
  }
}

void set_languages(Document& document, const std::vector<std::string_view>& codes) {
  for (size_t at = 0; at < codes.size(); ++at)
    document.sentences.at(at).language = document.store.keep(codes[at]);
}

std::map<std::string_view, size_t> words_by_language(const std::vector<const Document*>& all) {
  std::map<std::string_view, size_t> counts;
  for (const Document* document : all) {
    for (const Sentence& sentence : document->sentences) {
      if (sentence.words > 0) counts[sentence.language] += sentence.words;
    }
  }
  return counts;
}

template <class Field>
auto field_of_sentence(Field Sentence::* field) {
  return [field](const Document& document, size_t at) { return document.sentences.at(at).*field; };
}

}  // namespace

void register_documents(py::module_& module) {
  py::class_<Document>(module, "Columns")
      .def_static("from_conllu", from_conllu)
      .def_static("from_words", from_words)
      .def("__len__", [](const Document& document) { return document.sentences.size(); })
      .def("size", field_of_sentence(&Sentence::words))
      .def("line", field_of_sentence(&Sentence::line))
      .def("id", field_of_sentence(&Sentence::id))
      .def("text", field_of_sentence(&Sentence::text))
      .def("language", field_of_sentence(&Sentence::language))
      .def("set_languages", set_languages)
      .def("words", make_words)
      .def("record", record_at)
      .def("set_record", set_record)
      .def("multiwords", multiwords)
      .def("spans", pack_spans)
      .def("conllu", [](const Document& document, std::optional<size_t> number) {
        std::string text;
        write_conllu(document, some(document, number), text);
        return text;
      });
  module.def("words_by_language", words_by_language);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<py::function, const std::string&>())
      .def("next", &SentenceReader::next, WithoutGil());
  py::class_<WordTable>(module, "WordTable")
      .def(py::init<std::vector<std::string>>(), "meta_fields"_a = std::vector<std::string>())
      .def("__len__", &WordTable::words)
      .def("add", [](WordTable& table, const Document& document, std::optional<size_t> number,
                     std::string_view name) { table.add(document, some(document, number), name); })
      .def("buffers", [](const WordTable& table) {
        std::string buffers;
        table.write(buffers);
        return py::bytes(buffers);
      });
  py::dict types;
  for (const WordColumn& column : kWordColumns) types[py::str(column.name)] = column.type;
  module.attr("WORD_COLUMNS") = types;
}

}  // namespace pydfs::bindings
