#include "tokenize/segment_category.h"

#include <array>

namespace pydfs {
namespace {

struct PunctuationSet {
  SegmentCategory category;
  std::u32string_view members;
};

// Typographic quotes have been made plain by now.
constexpr PunctuationSet kPunctuationSets[] = {
    {SegmentCategory::kComma, U",;，、；،؛"},
    {SegmentCategory::kUnambiguousTerminator, U"。！？｡︒﹒﹖﹗؟۔।॥።፧։။។៕᠃᠉᙮܀܁܂꓿꘎꘏꛳꛷᱾᱿꯫꩝꧉᭞᭟"},
    {SegmentCategory::kOpeningBracket, U"([{（［｛「『【〈《〔〖｢"},
    {SegmentCategory::kClosingBracket, U")]}）］｝」』】〉》〕〗｣"},
    {SegmentCategory::kQuote, U"\"«»‹›"},
    {SegmentCategory::kApostrophe, U"'"},
    {SegmentCategory::kHyphen, U"-‐‑"},
    {SegmentCategory::kDash, U"‒–—―"},
    {SegmentCategory::kUnitSymbol, U"$¢£¤¥§¶№֏؋৳฿៛﷼＄￠￡￥￦"},
    {SegmentCategory::kConnector, U"#@_+/"},
    {SegmentCategory::kFullStop, U"."},
    {SegmentCategory::kTerminator, U"!?‼‽⁇⁈⁉"}};

constexpr SegmentCategory category_of_punctuation(char32_t code) {
  for (const PunctuationSet& set : kPunctuationSets) {
    for (const char32_t member : set.members) {
      if (member == code) return set.category;
    }
  }
  return code >= 0x20A0 && code < 0x20D0 ? SegmentCategory::kUnitSymbol
                                         : SegmentCategory::kOtherSymbol;
}

constexpr auto kAsciiCategories = [] {
  std::array<SegmentCategory, 0x80> categories{};
  for (char32_t code = 0; code < categories.size(); ++code)
    categories[code] = category_of_punctuation(code);
  return categories;
}();

SegmentCategory category_of_caseless(uint32_t code) {
  if (code >= 0x3040 && code < 0x3100)
    return code < 0x30A0 ? SegmentCategory::kHiragana : SegmentCategory::kKatakana;
  if (code >= 0xFF66 && code < 0xFFA0) return SegmentCategory::kKatakana;
  const bool ideograph = (code >= 0x3400 && code < 0xA000) || (code >= 0xF900 && code < 0xFB00) ||
                         code >= 0x20000 || code == U'々';
  return ideograph ? SegmentCategory::kIdeograph : SegmentCategory::kCaseless;
}

}  // namespace

SegmentCategory category_of(CharInfo first) {
  switch (first.kind) {
    case CharClass::kLower:
      return SegmentCategory::kLower;
    case CharClass::kUpper:
      return SegmentCategory::kCapital;
    case CharClass::kCaseless:
      return category_of_caseless(first.lower);
    case CharClass::kDigit:
      return SegmentCategory::kDigits;
    default:
      return first.lower < kAsciiCategories.size() ? kAsciiCategories[first.lower]
                                                   : category_of_punctuation(first.lower);
  }
}

}  // namespace pydfs
