#include <pydfs/pydfs.h>

#include <iostream>
#include <stdexcept>

int main() {
  const pydfs::TextParser parser(MODELS "/en.pydfs");
  const char* text = "Zoë sold the boats. We won.";
  for (const pydfs::ParsedSentence& sentence : parser.parse(text)) {
    for (const pydfs::ParsedWord& word : sentence.words)
      std::cout << word.lemma << ':' << word.head << ':' << word.start_char << ' ';
  }
  std::cout << (parser.to_conllu(text).find("# text = We won.\n") != std::string::npos) << ' ';
  try {
    pydfs::TextParser("missing.pydfs");
  } catch (const std::runtime_error& error) {
    std::cout << error.what() << '\n';
  }
}
