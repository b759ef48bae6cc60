#include "workload.h"

#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>

#include "formats/conllu_reader.h"

using namespace pydfs;

static std::optional<Workload> loaded;

const Workload& workload() { return *loaded; }

Workload::Workload(const char* path, const char* model_path)
    : pipeline(Pipeline::load(model_path)) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(std::string(path) + ": cannot be opened");
  chunk = {{std::istreambuf_iterator<char>(file), {}}, path};
  read_conllu(chunk, document);
  scorer->read(document, {});
  size_t words = Parser::kRoundWords;
  for (size_t number = 0; number < document.sentences.size(); ++number) {
    const Sentence& sentence = document.sentences[number];
    if (sentence.words == 0) continue;
    if (words >= Parser::kRoundWords) rounds.emplace_back(), words = 0;
    rounds.back().push_back({sentence.first_word, int(sentence.words), number});
    words += sentence.words;
  }
}

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (count < 2 || count > 3) {
    std::cerr << "usage: " << arguments[0] << " [--benchmark_...] FILE.conllu [MODEL]\n";
    return 2;
  }
  try {
    loaded.emplace(arguments[1], count == 3 ? arguments[2] : PYDFS_MODEL);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  benchmark::RunSpecifiedBenchmarks();
}
