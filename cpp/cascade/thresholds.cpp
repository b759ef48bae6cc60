#include "cascade/thresholds.h"

#include <algorithm>
#include <stdexcept>

namespace pydfs {
namespace {

// The order is part of the model format.
template <class Fields, class Visit>
void for_each_field(Fields& fields, Visit visit) {
  for (auto* value : {&fields.label_margin, &fields.vine, &fields.cascade, &fields.dictionary,
                      &fields.unused_stages}) {
    visit(*value);
  }
  for (auto& value : fields.margins) visit(value);
  for (auto& value : fields.winners) visit(value);
}

}  // namespace

Thresholds::Thresholds(Span<const int32_t> row, size_t stages) : Thresholds(stages) {
  if (row.size() != to_row().size()) throw std::invalid_argument("wrong number of thresholds");
  const int32_t* next = row.begin();
  for_each_field(*this, [&](int32_t& value) { value = *next++; });
  dictionary = std::clamp(dictionary, 0, kDictionaries - 1);
  unused_stages = std::clamp(unused_stages, 0, std::max(static_cast<int>(stages) - 1, 0));
  // A negative margin would drop a word's best arc.
  for (int32_t& margin : margins) margin = std::max(margin, 0);
}

std::vector<int32_t> Thresholds::to_row() const {
  std::vector<int32_t> row;
  for_each_field(*this, [&](int32_t value) { row.push_back(value); });
  return row;
}

}  // namespace pydfs
