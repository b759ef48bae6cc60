// The whole pipeline on threads, which is what the sanitizers watch.
#include "pipeline/stream.h"

#include <random>

#include "check.h"
#include "samples.h"

using namespace pydfs;

namespace {

Chunker chunks_of(std::string_view& rest, size_t block, Format format) {
  const auto read = [&rest, block](std::string& buffer) {
    const std::string_view some = rest.substr(0, block);
    buffer += some;
    rest.remove_prefix(some.size());
    return !some.empty();
  };
  return Chunker(read, "input", format);
}

std::string parse(const Pipeline& model, const Options& options, std::string_view input,
                  Format format, int threads) {
  Chunker chunks = chunks_of(input, 997, format);
  std::string out;
  try {
    parse_stream(model, options, threads, 1, Source::of(chunks),
                 {[&](const Parsed& parsed) { out += parsed.text; }});
  } catch (const InputError& error) {
    out += error.what();
  }
  return out;
}

}  // namespace

TEST(threads_give_what_one_thread_gives_errors_included) {
  std::mt19937 random(6);
  const std::string pieces[] = {"The ", "dog ", "noas ", "vea ",    "prax ", "didn't ",
                                "é",    ". ",   "👍🏽",  "a@b.io ", "\n",    "\n\n"};
  std::string text;
  while (text.size() < 12'000) text += pieces[random() % std::size(pieces)];
  for (int word = 0; word < 700; ++word) text += pieces[random() % 4];
  const std::string invalid = text + "\n\n\xFF\n\n" + text;
  for (const Pipeline& model : {english(), tiny()}) {
    for (const std::string_view selection : kSelections) {
      Options options{model.parser.thresholds(selection, 0.2),
                      model.parser.confidence_knots(selection)};
      const std::string conllu = parse(model, options, text, Format::kText, 1);
      CHECK(starts_with(conllu, "# newpar\n# sent_id = 1\n") && ends_with(conllu, "\n\n"));
      const std::string stopped = parse(model, options, invalid, Format::kText, 4);
      CHECK(stopped == parse(model, options, invalid, Format::kText, 1));
      CHECK(starts_with(stopped, conllu.substr(0, conllu.rfind("# newpar"))));
      CHECK(stopped.find("not UTF-8") != stopped.npos);
      options.skip_errors = options.keep_heads = true;
      options.write = writer_named("jsonl");
      CHECK(parse(model, options, conllu, Format::kConllu, 3) ==
            parse(model, options, conllu, Format::kConllu, 1));
      if (selection != "dynamic") continue;
      CHECK(parse(model, options, invalid, Format::kHorizontal, 3) ==
            parse(model, options, invalid, Format::kHorizontal, 1));
    }
  }
}

TEST(chunks_of_text_do_not_depend_on_how_bytes_arrive) {
  std::mt19937 random(5);
  std::string text;
  while (text.size() < 1'500'000)
    text += random() % 30'000 ? random() % 9 ? "wörd " : "ended. The " : "\n\n";
  // The cuts that are not at blank lines.
  const auto forced_cuts = [&](size_t block) {
    std::string_view rest = text;
    Chunker chunks = chunks_of(rest, block, Format::kText);
    std::vector<size_t> cuts;
    std::string joined;
    for (Chunk chunk; chunks.next(chunk); joined += chunk.text) {
      if (!chunk.opens_paragraph) cuts.push_back(joined.size());
    }
    CHECK(joined == text);
    return cuts;
  };
  const std::vector<size_t> wanted = forced_cuts(text.size());
  CHECK(wanted.size() > 2 && starts_with(text.substr(wanted[0]), "The"));
  for (size_t block : {1, 777, 65536, 200'001}) CHECK(forced_cuts(block) == wanted);
}
