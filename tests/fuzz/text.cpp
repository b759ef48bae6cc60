#include "target.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using pydfs::Format;
  static const pydfs::Pipeline model(tiny_archive());
  constexpr Format kFormats[] = {Format::kText, Format::kText, Format::kText, Format::kHorizontal,
                                 Format::kVertical};
  parse_and_check(model, as_text(data, size), kFormats[size % 5], size);
  return 0;
}
