#include "pipeline/model_set.h"

#include <chrono>
#include <stdexcept>

#include "pipeline/format_1.h"

namespace pydfs {
namespace {

std::shared_ptr<const UserLexicon> lexicon_of(const Settings& settings) {
  return settings.lexicon.empty() ? nullptr : std::make_shared<UserLexicon>(settings.lexicon);
}

}  // namespace

ModelSet::ModelSet(const Archive& archive, const Settings& settings, FindTeacher find_teacher)
    : settings_(settings),
      text_options_(settings.lines, settings.abbreviations),
      lexicon_(lexicon_of(settings)),
      find_teacher_(std::move(find_teacher)),
      members_(1) {
  std::unique_ptr<Member> member = configure(archive);
  if (settings.entities && !member->options.entities) {
    throw ModelError(
        "the model has not learned named entities; `pydfs languages` shows which have");
  }
  members_[0] = member.release();
}

ModelSet::ModelSet(LanguageModels models, const Settings& settings, FindTeacher find_teacher)
    : settings_(settings),
      text_options_(settings.lines, settings.abbreviations),
      lexicon_(lexicon_of(settings)),
      find_teacher_(std::move(find_teacher)),
      language_field_(std::move(models.language_field)),
      files_(models.identifier->languages()),
      members_(files_.size()) {
  check_selection(settings.selection, settings.max_loss);
  std::vector<std::string> codes;
  for (const auto& [code, file] : models.files) codes.push_back(code);
  chooser_.emplace(models.identifier, codes);
  for (const auto& [code, file] : models.files) files_[models.identifier->find(code)] = file;
}

ModelSet::~ModelSet() {
  for (const auto& member : members_) delete member.load();
}

std::unique_ptr<ModelSet::Member> ModelSet::configure(const Archive& archive) const {
  Pipeline model(archive);
  const Model& parser = model.parser;
  Options options{parser.thresholds(settings_.selection, settings_.max_loss)};
  if (settings_.confidence) options.confidence_knots = parser.confidence_knots(settings_.selection);
  options.keep_heads = settings_.keep_heads;
  options.retag = settings_.retag;
  options.entities = settings_.entities && parser.finds_entities();
  options.lexicon = lexicon_;
  options.enhanced = settings_.enhanced;
  if (find_teacher_) {
    options.teacher = find_teacher_(archive);
    if (!archive.has_section("dense")) throw ModelError("only a dense model can be refined");
    options.doubt_knots = parser.confidence_knots(settings_.selection);
  }
  return std::make_unique<Member>(Member{std::move(model), std::move(options)});
}

const ModelSet::Member& ModelSet::operator[](Language language) const {
  if (chooser_ && !chooser_->has_model(language)) language = chooser_->fallback();
  const Member* member = members_[language];
  return member ? *member : open(language);
}

const ModelSet::Member& ModelSet::only() const {
  if (chooser_) throw std::logic_error("this needs one model, not one for each language");
  return *members_[0];
}

const ModelSet::Member& ModelSet::open(Language language) const {
  // The lock only saves work, so it is not awaited for ever: a fork could have left it held.
  const std::unique_lock lock(opening_, std::chrono::system_clock::now() + std::chrono::seconds(2));
  const Member* opened = members_[language];
  if (opened) return *opened;
  try {
    std::unique_ptr<Member> member = configure(to_current_format(Archive::load(files_[language])));
    const bool is_first = members_[language].compare_exchange_strong(opened, member.get());
    return is_first ? *member.release() : *opened;
  } catch (const ModelError& error) {
    throw ModelError(files_[language] + ": " + error.what());
  }
}

}  // namespace pydfs
