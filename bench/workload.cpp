#include "workload.h"

#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>

#include "formats/conllu_reader.h"

using namespace pydfs;

static std::optional<Workload> loaded;

const Workload& workload() { return *loaded; }

static Workload load(const char* path, const char* model) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(std::string(path) + ": cannot be opened");
  const Chunk chunk{{std::istreambuf_iterator<char>(file), {}}, path};
  Document document;
  read_conllu(chunk, document);
  const Pipeline pipeline = Pipeline::load(model);
  Workload result{pipeline.parser, {}, document.words()};
  for (const Sentence& sentence : document.sentences) {
    if (sentence.words == 0) continue;
    result.sentences.push_back(encode_sentence(pipeline.tagger, document.analyses_of(sentence)));
  }
  return result;
}

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (count < 2 || count > 3) {
    std::cerr << "usage: " << arguments[0] << " [--benchmark_...] FILE.conllu [MODEL]\n";
    return 2;
  }
  try {
    loaded.emplace(load(arguments[1], count == 3 ? arguments[2] : PYDFS_MODEL));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  benchmark::RunSpecifiedBenchmarks();
}
