#include "target.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const pydfs::Pipeline model(tiny_archive());
  parse_and_check(model, as_text(data, size), pydfs::Format::kConllu, size);
  return 0;
}
