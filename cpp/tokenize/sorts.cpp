#include "tokenize/sorts.h"

#include <array>

namespace pydfs {
namespace {

struct Signs {
  Sort sort;
  std::u32string_view members;
};

// Typographic quotes have been made plain by now.
constexpr Signs kSigns[] = {{Sort::kComma, U",;，、；،؛"},
                            {Sort::kSureFinal, U"。！？｡︒﹒﹖﹗؟۔।॥።፧։။។៕᠃᠉᙮܀܁܂꓿꘎꘏꛳꛷᱾᱿꯫꩝꧉᭞᭟"},
                            {Sort::kOpener, U"([{（［｛「『【〈《〔〖｢"},
                            {Sort::kCloser, U")]}）］｝」』】〉》〕〗｣"},
                            {Sort::kQuote, U"\"«»‹›"},
                            {Sort::kApostrophe, U"'"},
                            {Sort::kHyphen, U"-‐‑"},
                            {Sort::kDash, U"‒–—―"},
                            {Sort::kUnit, U"$¢£¤¥§¶№֏؋৳฿៛﷼＄￠￡￥￦"},
                            {Sort::kTie, U"#@_+/"},
                            {Sort::kStop, U"."},
                            {Sort::kFinal, U"!?‼‽⁇⁈⁉"}};

constexpr Sort sort_of_sign(char32_t code) {
  for (const Signs& signs : kSigns) {
    for (const char32_t member : signs.members) {
      if (member == code) return signs.sort;
    }
  }
  return code >= 0x20A0 && code < 0x20D0 ? Sort::kUnit : Sort::kOtherSign;
}

constexpr auto kAsciiSigns = [] {
  std::array<Sort, 0x80> sorts{};
  for (char32_t code = 0; code < sorts.size(); ++code) sorts[code] = sort_of_sign(code);
  return sorts;
}();

Sort sort_of_caseless(uint32_t code) {
  if (code >= 0x3040 && code < 0x3100) return code < 0x30A0 ? Sort::kHiragana : Sort::kKatakana;
  if (code >= 0xFF66 && code < 0xFFA0) return Sort::kKatakana;
  const bool ideograph = (code >= 0x3400 && code < 0xA000) || code >= 0x20000 || code == U'々';
  return ideograph ? Sort::kIdeograph : Sort::kCaseless;
}

}  // namespace

Sort sort_of(CharInfo first) {
  switch (first.kind) {
    case CharClass::kLower:
      return Sort::kLower;
    case CharClass::kUpper:
      return Sort::kCapital;
    case CharClass::kCaseless:
      return sort_of_caseless(first.lower);
    case CharClass::kDigit:
      return Sort::kDigits;
    default:
      return first.lower < kAsciiSigns.size() ? kAsciiSigns[first.lower]
                                              : sort_of_sign(first.lower);
  }
}

}  // namespace pydfs
