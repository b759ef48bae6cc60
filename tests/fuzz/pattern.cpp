// A pattern is refused with its place, or else it runs, and its matches are words of the sentence.
#include "search/match_writer.h"
#include "target.h"

using namespace pydfs;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Chunk chunk{
      "1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
      "1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_\n"
      "2\tel\tel\tDET\t_\tNumber=Sing\t3\tdet\t_\tSpaceAfter=No\n"
      "3\taño\t_\tNOUN\tNN\t_\t0\troot\t_\tNE=B-LOC\n\n",
      "input"};
  Document document;
  read_conllu(chunk, document);
  const auto decide = [](int expression, const std::vector<std::string_view>& strings) {
    return std::vector<bool>(strings.size(), expression % 2 == 0);
  };
  std::shared_ptr<search::Query> query;
  try {
    query = std::make_shared<search::Query>(search::Pattern(as_text(data, size)), decide);
    search::find_matches(*query, document, document.sentences, "input", [](auto&, auto match) {
      if (match[0] == 0 || *std::max_element(match.begin(), match.end()) > 3) std::abort();
      return true;
    });
    for (const char* format : {"context", "conllu", "jsonl", "csv", "kwic"}) {
      const search::MatchWriter writer(query, format, {}, 100);
      std::string out = writer.header();
      writer.write(document, "input", out);
    }
  } catch (const InputError& error) {
    if (!query && !starts_with(error.what(), "pattern, character ")) std::abort();
  }
  return 0;
}
