// Templates that are accepted must keep every index inside their table.
#include "sparse/sparse_model.h"
#include "target.h"

using namespace pydfs;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const SparseModel model(tiny_archive());
  static const std::vector<WordCode> words = [] {
    std::vector<Analysis> sentence;
    for (const char* form : {"dea", "noas", "vea", "prb", "É"}) sentence.emplace_back().form = form;
    std::vector<WordCode> codes(sentence.size());
    Tagger(*model.tagger()).tag(sentence, codes, false);
    return codes;
  }();
  const std::vector<int> heads{0, 2, 3, 0, 5, 3};
  const std::vector<Part> parts{make_arc(0, 5), make_arc(5, 1), make_part(1, 4, 2, 14)};
  Context context;
  context.load(words, model.tags());
  context.read_tree(heads);
  try {
    for (const TemplateGroup& source : parse_templates(as_text(data, size), "input")) {
      const uint32_t row = source.kind == kLabelGroup || source.kind >= kParserGroups ? 32 : 1;
      const Group group(source.templates, kMinTableBits, row);
      GroupScratch scratch;
      const uint32_t* indices = group.indices(context, parts, scratch);
      for (size_t at = 0; at < parts.size() * group.stride(); ++at) {
        if (indices[at] + group.reserved_slots() > group.table_size()) std::abort();
      }
    }
  } catch (const InputError&) {
  }
  return 0;
}
