#include "text/unicode.h"

#include "check.h"
#include "features/encoder.h"
#include "morphology/edit_rules.h"

using namespace pydfs;

TEST(a_capital_sigma_is_lowered_by_its_place_in_the_word) {
  CHECK(to_lower("ΟΔΟΣ") == "οδος" && to_lower("ΣΟΦΟΣ.") == "σοφος." && to_lower("Σ") == "σ");
  CHECK(to_lower("ΟΣ-ΟΣΟ") == "ος-οσο" && to_lower("Α.Σ.Ε") == "α.σ.ε" && to_lower("1Σ") == "1σ");
  CHECK(to_lower("ΚΑΛΟ\u0301Σ") == "καλο\u0301ς" && to_lower("οδοσ") == "οδοσ");
}

TEST(an_edit_sees_a_sigma_in_the_whole_word) {
  const auto edited = [](std::string_view strip, std::string_view append, std::string_view form) {
    std::string out;
    return Edit{Edit::kLower, strip, append}.apply(form, out) ? out : "";
  };
  CHECK(edited("", "", "ΟΔΟΣ") == "οδος" && edited("ου", "ος", "ΜΕΣΟΥ") == "μεσος");
  CHECK(edited("ς", "", "ΧΩΡΑΣ") == "χωρα" && edited("σ", "", "ΧΩΡΑΣ") == "χωρα");
}

TEST(every_hangul_syllable_is_read_the_same_in_parts) {
  for (uint32_t number = 0; number < 11172; ++number) {
    std::string whole, parts;
    append_char(0xAC00 + number, whole);
    append_char(0x1100 + number / 588, parts);
    append_char(0x1161 + number % 588 / 28, parts);
    if (number % 28) append_char(0x11A7 + number % 28, parts);
    WordCode from_whole{}, from_parts{};
    encode_form(whole + whole, from_whole.atoms);
    encode_form(parts + parts, from_parts.atoms);
    CHECK(std::equal(std::begin(from_whole.atoms), std::end(from_whole.atoms), from_parts.atoms));
    CHECK(encode_lemma(whole) == encode_lemma(parts));
  }
}
