// The example of the first release's manual, which uses the project's own headers.
#include "check.h"
#include "pipeline/chunk_parser.h"

TEST(the_first_example_still_works) {
  const auto model = pydfs::Pipeline::load(PYDFS_ROOT "/pydfs/models/en.pydfs");
  const pydfs::Options options{model.parser.thresholds("dynamic", 0.2)};
  pydfs::Parsed out;
  pydfs::ChunkParser(model).parse(
      {"We won.", "example", 1, pydfs::Format::kText}, options, [](size_t) { return 1; }, out);
  CHECK(out.text.find("\twon\twin\tVERB\t") != out.text.npos);
}
