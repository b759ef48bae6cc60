#include "base/find_text.h"

#include <random>
#include <string>

#include "check.h"

TEST(find_text_agrees_with_the_standard_library) {
  std::mt19937 random(3);
  const auto letters = [&](size_t count) {
    std::string text;
    while (text.size() < count) text += "ab\xC3"[random() % 3];
    return text;
  };
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text = letters(random() % 100), needle = letters(1 + random() % 5);
    const size_t from = random() % (text.size() + 2);
    CHECK(pydfs::find_text(text, needle, from) == text.find(needle, from));
  }
}
