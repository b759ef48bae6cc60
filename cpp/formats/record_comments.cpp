#include "formats/record_comments.h"

#include "base/find_text.h"
#include "formats/plain_text.h"
#include "text/rows.h"

namespace pydfs {
namespace {

constexpr std::string_view kMeta = "# meta::";

}  // namespace

void write_record_comments(const Record& record, StringWriter& writer) {
  if (record.id.empty()) return;
  write_plainly(record.id, writer << kNewDocument << " id = ");
  for (const auto& [key, value] : record.meta) {
    write_plainly(key, writer << '\n' << kMeta);
    write_plainly(value, writer << (value.empty() ? " =" : " = "));
  }
  writer << '\n';
}

std::optional<std::string_view> meta_comment_key(std::string_view row) {
  if (!starts_with(row, kMeta)) return {};
  return trim(take_until(row, '=').substr(kMeta.size()));
}

std::shared_ptr<const Record> read_record_comments(std::string_view text) {
  auto record = std::make_shared<Record>();
  record->id = comment_value(take_until(text, '\n'), "newdoc id");
  while (starts_with(text, "#") && !starts_with(text, kNewDocument)) {
    std::string_view row = take_until(text, '\n');
    const std::optional<std::string_view> key = meta_comment_key(row);
    take_until(row, '=');
    if (key) record->meta.emplace_back(*key, trim(row));
  }
  return record;
}

std::shared_ptr<const Record> last_record_in(std::string_view text) {
  size_t last = text.npos;
  for (size_t at = 0; (at = find_text(text, kNewDocument, at)) != text.npos; ++at) {
    if (at == 0 || text[at - 1] == '\n' || text.substr(0, at) == "\uFEFF") last = at;
  }
  return last == text.npos ? nullptr : read_record_comments(text.substr(last));
}

}  // namespace pydfs
