// Models and random sentences for the tests.
#pragma once

#include <random>

#include "formats/conllu_reader.h"
#include "pipeline/pipeline.h"

inline const pydfs::Pipeline& english() {
  static const auto model = pydfs::Pipeline::load(PYDFS_ROOT "/pydfs/models/english.pydfs");
  return model;
}

// Of second order.
inline const pydfs::Pipeline& tiny() {
  static const auto model = pydfs::Pipeline::load(PYDFS_ROOT "/tests/data/format-1.pydfs");
  return model;
}

inline std::vector<pydfs::WordCode> random_words(std::mt19937& random, int count) {
  const std::string tags[] = {"NOUN", "VERB", "DET", "ADP", "PUNCT", "SYM", "UNSEEN"};
  const std::string forms[] = {"the", "of", "Dog", "naïve", ",", "runs", "1984"};
  const std::string rest[] = {"NN\tNumber=Sing", "_\tCase=Acc|Number=Plur", "_\tGender=Fem"};
  pydfs::Chunk chunk;
  for (int id = 1; id <= count; ++id) {
    chunk.text += std::to_string(id) + "\t" + forms[random() % 7];
    chunk.text += "\t_\t" + tags[random() % 7];
    chunk.text += "\t" + rest[random() % 3] + "\t_\t_\t_\t_\n";
  }
  pydfs::Document document;
  read_conllu(chunk, document);
  return encode_sentence(english().tagger, document.analyses);
}
