#include "formats/metadata.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "formats/record_comments.h"
#include "formats/vrt_tags.h"

namespace pydfs {
namespace {

const std::string* find_field(const Record* record, std::string_view key) {
  if (!record) return nullptr;
  for (const auto& [name, value] : record->meta) {
    if (name == key) return &value;
  }
  return nullptr;
}

// In the vertical format, a record's fields are the attributes of its opening tag.
template <class IsDropped>
std::string without_attributes(std::string_view tag, IsDropped is_dropped) {
  const std::string_view start = tag.substr(0, tag.find_first_of(" \t"));
  if (start != "<text" && start != "<doc") return std::string(tag);
  std::string rewritten;
  {
    StringWriter writer(rewritten);
    writer << start;
    for (const auto& [name, value] : attributes_of(tag)) {
      if (is_dropped(name)) continue;
      write_xml_text(value, writer << ' ' << name << "=\"", true);
      writer << '"';
    }
    writer << (ends_with(tag, "/>") ? "/>" : ">");
  }
  return rewritten;
}

}  // namespace

std::string_view meta_value(const Record* record, std::string_view key) {
  const std::string* value = find_field(record, key);
  return value ? *value : std::string_view();
}

bool MetadataFilter::accepts(const Record* record) {
  if (record) {
    const std::lock_guard lock(mutex_);
    for (const auto& field : record->meta) fields_seen_.insert(field.first);
  }
  return std::all_of(wanted_.begin(), wanted_.end(), [&](const auto& condition) {
    const std::string* value = find_field(record, condition.first);
    return condition.second.count(value ? *value : std::string_view()) > 0;
  });
}

MetadataFilter::Names MetadataFilter::fields_seen() {
  const std::lock_guard lock(mutex_);
  return fields_seen_;
}

Writer MetadataFilter::wrap(Writer write) {
  return [this, write = std::move(write)](const Document& document, std::string& out) {
    Document selected;
    const std::vector<Sentence>& sentences = document.sentences;
    for (size_t first = 0, end = 0; first < sentences.size(); first = end) {
      while (end < sentences.size() && sentences[end].record == sentences[first].record) ++end;
      if (accepts(sentences[first].record.get())) selected.append(document, first, end - first);
    }
    if (kept_) remove_other_fields(selected);
    write(selected, out);
  };
}

std::shared_ptr<const Record> MetadataFilter::without_other_fields(const Record& record) const {
  Record copy{record.id, {}, {}, record.id_prefix, record.own_numbers};
  for (size_t field = 0; field < record.meta.size(); ++field) {
    if (!kept_->count(record.meta[field].first)) continue;
    copy.meta.push_back(record.meta[field]);
    copy.meta_json.push_back(field < record.meta_json.size() ? record.meta_json[field] : "");
  }
  return std::make_shared<Record>(std::move(copy));
}

// CoNLL-U and vertical input also have the fields in lines that are written back as they came.
void MetadataFilter::remove_other_fields(Document& document) const {
  std::shared_ptr<const Record> whole, reduced;
  std::vector<NonWordLine> lines;
  for (Sentence& sentence : document.sentences) {
    if (sentence.record != whole) {
      whole = sentence.record;
      reduced = whole ? without_other_fields(*whole) : nullptr;
    }
    sentence.record = reduced;
    const size_t first = lines.size();
    for (NonWordLine line : document.non_words_of(sentence)) {
      const std::optional<std::string_view> key = meta_comment_key(line.row);
      if (key && !kept_->count(*key)) continue;
      if (line.kind == NonWordLine::kMarkup) {
        line.row = document.store.keep(without_attributes(line.row, [&](std::string_view name) {
          return find_field(whole.get(), name) && !kept_->count(name);
        }));
      }
      lines.push_back(line);
    }
    sentence.first_non_word = first, sentence.non_words = lines.size() - first;
  }
  document.non_words = std::move(lines);
}

}  // namespace pydfs
