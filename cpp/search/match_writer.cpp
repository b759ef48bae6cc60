#include "search/match_writer.h"

#include "base/error.h"
#include "formats/conllu_writer.h"
#include "formats/csv_writer.h"
#include "formats/jsonl_writer.h"
#include "formats/metadata.h"
#include "formats/plain_text.h"
#include "search/context.h"

namespace pydfs::search {
namespace {

constexpr std::string_view kCsvColumns[] = {"id",   "form",  "lemma", "upos",
                                            "xpos", "feats", "head",  "deprel"};

// Returns the first node, with no column prefix, followed by the named nodes.
std::vector<std::pair<int, std::string>> csv_nodes(const Pattern& pattern) {
  std::vector<std::pair<int, std::string>> nodes{{0, ""}};
  for (const std::string& name : pattern.nodes) {
    if (!name.empty()) nodes.emplace_back(pattern.node_named(name), name + ".");
  }
  return nodes;
}

}  // namespace

// Writes matches, reusing the work that all matches of one sentence share.
class MatchWriter::Rows {
 public:
  Rows(const MatchWriter& writer, const Document& document, std::string_view source)
      : writer_(writer),
        names_(writer.query_->pattern().nodes),
        document_(document),
        source_(source) {}

  void write(const Sentence& sentence, Match match, StringWriter& output) {
    if (std::exchange(sentence_, &sentence) != &sentence) start_sentence(output);
    if (writer_.format_ == Format::kContext) write_context(match, output);
    if (writer_.format_ == Format::kJsonl) write_json(match, output);
    if (writer_.format_ == Format::kCsv) write_csv(match, output);
    if (writer_.format_ == Format::kKwic) write_kwic(match, output);
    if (writer_.format_ == Format::kValues) write_values(match, output);
  }

 private:
  void start_sentence(StringWriter& output) {
    whole_.clear();
    if (writer_.format_ == Format::kContext || writer_.format_ == Format::kKwic)
      context_.load(document_, *sentence_);
    if (writer_.format_ == Format::kJsonl) write_jsonl(document_, {sentence_, 1}, whole_);
    if (writer_.format_ == Format::kConllu) {
      write_conllu(document_, {sentence_, 1}, whole_);
      output << whole_;
    }
  }

  std::string_view value(const Cell& cell, Match match) {
    if (cell.node == kNone) return meta_value(*sentence_, cell.field.key);
    const int id = match[cell.node];
    return id == 0 ? "" : value_of(cell.field, document_, *sentence_, id, scratch_);
  }

  void write_context(Match match, StringWriter& output) {
    std::string place(sentence_->id), named, context;
    if (place.empty()) place = std::string(source_) + ':' + std::to_string(sentence_->line);
    for (size_t node = 0; node < names_.size(); ++node) {
      if (names_[node].empty() || match[node] == 0) continue;
      named.append(named.empty() ? "" : " ").append(names_[node]).append("=");
      named.append(document_.analyses_of(*sentence_)[match[node] - 1].form);
    }
    {
      StringWriter writer(context);
      context_.write(match, writer);
    }
    writer_.write_cell(place, output);
    writer_.write_cell(named, output << '\t');
    writer_.write_cell(context, output << '\t');
    output << '\n';
  }

  // Writes the sentence's JSON object with two more keys.
  void write_json(Match match, StringWriter& output) {
    const auto write_word = [&](int id) {
      if (id == 0) return void(output << "null");
      write_json_word(document_, sentence_->first_word + id - 1, id, scratch_, output);
    };
    output << std::string_view(whole_).substr(0, whole_.rfind('}')) << ",\"match\":";
    write_word(match[0]);
    output << ",\"names\":{";
    for (size_t node = 0, shown = 0; node < names_.size(); ++node) {
      if (names_[node].empty()) continue;
      write_json_string(names_[node], output << (shown++ > 0 ? "," : ""));
      output << ':';
      write_word(match[node]);
    }
    output << "}}\n";
  }

  void write_csv(Match match, StringWriter& output) {
    write_csv_cell(sentence_->doc_id(), output);
    write_csv_cell(sentence_->id, output << ',');
    for (const Cell& cell : writer_.cells_) write_csv_cell(value(cell, match), output << ',');
    write_csv_cell(sentence_->text, output << ',');
    write_csv_cell(sentence_->language, output << ',');
    end_row(output);
  }

  void write_kwic(Match match, StringWriter& output) {
    writer_.write_cell(sentence_->doc_id(), output);
    writer_.write_cell(sentence_->id, output << writer_.separator_);
    for (const std::string& part : context_.concordance(match)) {
      writer_.write_cell(part, output << writer_.separator_);
    }
    end_row(output);
  }

  void end_row(StringWriter& output) {
    for (const std::string& key : writer_.meta_fields_) {
      writer_.write_cell(meta_value(*sentence_, key), output << writer_.separator_);
    }
    output << '\n';
  }

  void write_values(Match match, StringWriter& output) {
    for (const Cell& cell : writer_.cells_) {
      const std::string_view found = value(cell, match);
      write_plainly(found.empty() ? "_" : found, output);
      output << (&cell == &writer_.cells_.back() ? '\n' : '\t');
    }
  }

  const MatchWriter& writer_;
  const std::vector<std::string>& names_;
  const Document& document_;
  const std::string_view source_;
  const Sentence* sentence_ = nullptr;
  Context context_;
  std::string whole_, scratch_;
};

MatchWriter::MatchWriter(std::shared_ptr<const Query> query, std::string_view format,
                         const std::vector<std::string>& counted, size_t limit,
                         std::vector<std::string> meta_fields)
    : query_(std::move(query)),
      format_(!counted.empty()              ? Format::kValues
              : format == "conllu"          ? Format::kConllu
              : format == "jsonl"           ? Format::kJsonl
              : format == "csv"             ? Format::kCsv
              : starts_with(format, "kwic") ? Format::kKwic
                                            : Format::kContext),
      separator_(ends_with(format, "csv") ? ',' : '\t'),
      quotes_cells_(ends_with(format, "csv") || ends_with(format, "tsv")),
      limit_(limit),
      meta_fields_(std::move(meta_fields)) {
  for (const std::string& name : counted) cells_.push_back(cell_named(name));
  if (format_ != Format::kCsv) return;
  for (const auto& [node, prefix] : csv_nodes(query_->pattern())) {
    for (const std::string_view name : kCsvColumns) cells_.push_back({node, *field_named(name)});
  }
}

MatchWriter::Cell MatchWriter::cell_named(std::string_view column) const {
  if (column.find('.') == column.npos) {
    throw std::invalid_argument(quote(column) +
                                " is not NAME.COLUMN or meta.KEY, such as what.lemma");
  }
  const std::string_view name = take_until(column, '.');
  const int node = query_->pattern().node_named(name);
  // A word of the pattern may be named `meta` too, and then its columns come first.
  if (name == "meta" && (node == kNone || !field_named(column))) {
    return {kNone, {kMisc, std::string(column)}};
  }
  if (node == kNone) {
    std::string known;
    for (const std::string& other : query_->pattern().nodes) {
      if (!other.empty()) known += (known.empty() ? "; it has " : ", ") + other;
    }
    throw std::invalid_argument("the pattern has no word named " + quote(name) +
                                (known.empty() ? "; name one as in {}=what" : known));
  }
  const std::optional<Field> field = field_named(column);
  if (!field) throw std::invalid_argument(unknown_field(column));
  return {node, *field};
}

std::vector<std::string> MatchWriter::counted_meta_fields() const {
  std::vector<std::string> keys;
  for (const Cell& cell : cells_) {
    if (cell.node == kNone) keys.push_back(cell.field.key);
  }
  return keys;
}

void MatchWriter::write_cell(std::string_view text, StringWriter& output) const {
  quotes_cells_ ? write_csv_cell(text, output) : write_plainly(text, output);
}

std::string MatchWriter::header() const {
  if (format_ != Format::kCsv && format_ != Format::kKwic) return "";
  std::vector<std::string> names{"doc_id", "sent_id"};
  if (format_ == Format::kKwic) {
    names.insert(names.end(), {"left", "match", "right"});
  } else {
    for (const auto& [node, prefix] : csv_nodes(query_->pattern())) {
      for (const std::string_view name : kCsvColumns) names.push_back(prefix + std::string(name));
    }
    names.insert(names.end(), {"text", "lang"});
  }
  for (const std::string& key : meta_fields_) names.push_back("meta." + key);
  std::string line;
  for (const std::string& name : names) {
    StringWriter output(line);
    write_cell(name, output);
    output << (&name == &names.back() ? '\n' : separator_);
  }
  return line;
}

void MatchWriter::write(const Document& document, std::string_view source, std::string& out) const {
  std::vector<uint32_t> ends;
  StringWriter output(out);
  Rows rows(*this, document, source);
  find_matches(*query_, document, document.sentences, source, [&](const Sentence& in, Match match) {
    rows.write(in, match, output);
    ends.push_back(static_cast<uint32_t>(output.room(0) - out.data()));
    if (ends.back() + sizeof(uint32_t) * ends.size() > kMaxBytes) {
      throw InputError(std::string(source) + ": the matches in one chunk of it take over " +
                       std::to_string(kMaxBytes >> 20) +
                       " MiB; narrow the pattern, or use --limit");
    }
    return ends.size() < limit_;
  });
  ends.push_back(static_cast<uint32_t>(ends.size()));
  output << std::string_view(reinterpret_cast<const char*>(ends.data()),
                             sizeof ends[0] * ends.size());
}

}  // namespace pydfs::search
