#include "morphology/lemmatizer.h"

#include <cstring>

namespace pydfs {

Lemmatizer::Known Lemmatizer::compute(std::string_view form, const TagCode& tag, WordPlace place) {
  Known known{Known::kForm, 0, model_.find(form, tag, place, scratch_), {}};
  if (starts_with(form, scratch_) && form.size() - scratch_.size() <= UINT8_MAX) {
    known.size = static_cast<uint8_t>(form.size() - scratch_.size());
  } else if (scratch_.size() <= sizeof known.text) {
    known.place = Known::kText;
    known.size = static_cast<uint8_t>(scratch_.copy(known.text, sizeof known.text));
  } else {
    known.place = Known::kTooLong;
  }
  return known;
}

std::string_view Lemmatizer::keep(const Known& known, std::string_view form, const TagCode& tag,
                                  WordPlace place) {
  if (known.place == Known::kTooLong) {
    model_.find(form, tag, place, long_lemmas_.emplace_back());
    return long_lemmas_.back();
  }
  if (used_ + sizeof known.text > kBlockBytes) ++block_, used_ = 0;
  if (block_ == blocks_.size()) blocks_.emplace_back();
  char* text = blocks_[block_].data() + used_;
  std::memcpy(text, known.text, sizeof known.text);
  used_ += known.size;
  return {text, known.size};
}

}  // namespace pydfs
