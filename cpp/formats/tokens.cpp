#include "formats/tokens.h"

#include "text/document.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr uint32_t kNoBreakSpace = 0xA0, kNarrowNoBreakSpace = 0x202F;

bool may_be_inside_token(CharInfo c, bool vertical) {
  const bool control = c.lower < ' ' || (c.lower >= 0x7F && c.lower < 0xA0) || c.lower == 0x2028 ||
                       c.lower == 0x2029;
  return vertical ? !control : c.lower == kNoBreakSpace || c.lower == kNarrowNoBreakSpace;
}

}  // namespace

void read_given_tokens(const Chunk& chunk, std::vector<Token>& tokens) {
  const bool vertical = chunk.format == Format::kVertical;
  tokens.clear();
  int words = 0;
  const auto end_sentence = [&] {
    if (words > 0) tokens.back().after = Break::kSentence;
    words = 0;
  };
  bool in_token = false, line_has_token = false;
  for (size_t at = 0, next = 0; at < chunk.text.size(); at = next) {
    const CharInfo c = next_char(chunk.text, next);
    if (c.lower == '\n') {
      if (!vertical || !line_has_token) end_sentence();
      in_token = line_has_token = false;
    } else if (c.kind == CharClass::kSpace) {
      in_token &= may_be_inside_token(c, vertical);
    } else {
      if (!in_token && vertical && line_has_token) {
        chunk.fail(at, "a tab or control character in a token; vertical input has one column");
      }
      if (!in_token && ++words > kMaxWords) chunk.fail(at, too_many_words());
      if (!in_token) tokens.push_back({static_cast<uint32_t>(at), 0, Break::kToken, true});
      tokens.back().end = static_cast<uint32_t>(next);
      in_token = line_has_token = true;
    }
  }
  end_sentence();
}

}  // namespace pydfs
