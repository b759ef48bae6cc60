// What passes from each chunk of an input to the next, even when threads share the chunks.
#pragma once

#include <cstdint>
#include <functional>

#include "language/chooser.h"

namespace pydfs {

struct Carry {
  // The steps that use it, in their order. A chunk may skip any.
  enum Step { kChooseLanguages, kNumberSentences, kSteps };

  LanguageHistory languages;
  uint64_t next_id = 1;
};

// Runs the function once all earlier chunks are past the step. It may touch only that step's field.
using InTurn = std::function<void(Carry::Step, const std::function<void(Carry&)>&)>;

// For chunks that one thread takes in order.
inline InTurn without_waiting(Carry& carry) {
  return [&carry](Carry::Step, const std::function<void(Carry&)>& use) { use(carry); };
}

}  // namespace pydfs
