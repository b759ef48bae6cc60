// Models and random sentences for the tests.
#pragma once

#include <random>

#include "formats/conllu_reader.h"
#include "pipeline/pipeline.h"
#include "sparse/sparse_model.h"

inline const pydfs::Pipeline& english() {
  static const auto model = pydfs::Pipeline::load(PYDFS_ROOT "/pydfs/models/en.pydfs");
  return model;
}

// Hashed, and of second order.
inline const pydfs::Pipeline& tiny() {
  static const auto model = pydfs::Pipeline::load(PYDFS_ROOT "/tests/data/format-1.pydfs");
  return model;
}

inline const pydfs::SparseModel& hashed() {
  return dynamic_cast<const pydfs::SparseModel&>(tiny().parser);
}

// Tagged sentences of these lengths. It is not to be copied, since its document views its text.
struct RandomSentences {
  RandomSentences(std::mt19937& random, const std::vector<int>& lengths) {
    const std::string tags[] = {"NOUN", "VERB", "DET", "ADP", "PUNCT", "SYM", "UNSEEN"};
    const std::string forms[] = {"the", "of", "Dog", "naïve", ",", "runs", "1984", "noas", "vea"};
    const std::string rest[] = {"NN\tNumber=Sing", "_\tCase=Acc|Number=Plur", "_\tGender=Fem"};
    for (const int length : lengths) {
      for (int id = 1; id <= length; ++id) {
        chunk.text += std::to_string(id) + "\t" + forms[random() % std::size(forms)];
        chunk.text += "\t_\t" + tags[random() % std::size(tags)];
        chunk.text += "\t" + rest[random() % std::size(rest)] + "\t_\t_\t_\t_\n";
      }
      chunk.text += "\n";
    }
    read_conllu(chunk, document);
  }
  RandomSentences(const RandomSentences&) = delete;

  pydfs::Chunk chunk;
  pydfs::Document document;
};

inline std::vector<pydfs::WordCode> random_words(std::mt19937& random, int count) {
  return encode_sentence(*hashed().tagger(), RandomSentences(random, {count}).document.analyses);
}
