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

std::string parse(const ModelSet& model, const RunOptions& options, std::string_view input,
                  Format format, int threads, size_t block = 997) {
  Chunker chunks = chunks_of(input, block, format);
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
  for (const Pipeline& pipeline : {english(), tiny()}) {
    for (const std::string_view selection : kSelections) {
      Settings settings;
      settings.selection = selection, settings.confidence = settings.keep_heads = true;
      const ModelSet model(pipeline.parser.archive(), settings);
      RunOptions options;
      const std::string conllu = parse(model, options, text, Format::kText, 1);
      CHECK(starts_with(conllu, "# newpar\n# sent_id = 1\n") && ends_with(conllu, "\n\n"));
      const std::string stopped = parse(model, options, invalid, Format::kText, 4);
      CHECK(stopped == parse(model, options, invalid, Format::kText, 1));
      CHECK(starts_with(stopped, conllu.substr(0, conllu.rfind("# newpar"))));
      CHECK(stopped.find("not UTF-8") != stopped.npos);
      options.skip_errors = true;
      options.write = writer_named("jsonl");
      CHECK(parse(model, options, conllu, Format::kConllu, 3) ==
            parse(model, options, conllu, Format::kConllu, 1));
      if (selection != "dynamic") continue;
      CHECK(parse(model, options, invalid, Format::kHorizontal, 3) ==
            parse(model, options, invalid, Format::kHorizontal, 1));
    }
  }
}

TEST(languages_do_not_depend_on_threads_or_on_how_bytes_arrive) {
  const std::string folder = PYDFS_ROOT "/pydfs/models/";
  const auto identifier = std::make_shared<LanguageIdentifier>(
      Archive::load(folder + "language-identifier.safetensors"));
  const ModelSet::LanguageModels files{identifier,
                                       {{"en", folder + "en.pydfs"}, {"de", folder + "de.pydfs"}}};
  const std::string paragraphs[] = {"The dog sleeps in the garden all day.",
                                    "Der Hund schläft den ganzen Tag im Garten.",
                                    "Pies śpi przez cały dzień w ogrodzie.",
                                    "Hotel",
                                    "  Berlin",
                                    "\uFEFF2."};
  const std::string gaps[] = {"\n\n", "\r\n\r\n", "\n \n\n", "\n"};
  std::mt19937 random(7);
  std::string text;
  while (text.size() < 12'000)
    text += paragraphs[random() % std::size(paragraphs)] + gaps[random() % std::size(gaps)];

  const std::string wanted = parse(ModelSet(files, {}), {}, text, Format::kText, 1, text.size());
  CHECK(wanted.find("# lang = de") != wanted.npos && wanted.find("# lang = und") != wanted.npos);
  const ModelSet models(files, {});  // The threads race to open its models.
  CHECK(parse(models, {}, text, Format::kText, 4) == wanted);
  CHECK(parse(models, {}, text, Format::kText, 1, 13) == wanted);
  CHECK(parse(models, {}, text, Format::kHorizontal, 4) ==
        parse(models, {}, text, Format::kHorizontal, 1, text.size()));
  CHECK(parse(models, {}, text + "\n\n\xFF\xE2", Format::kText, 4).find("not UTF-8") != text.npos);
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
