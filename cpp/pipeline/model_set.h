// The models that a parser may use, with its settings: one model, or one for each language.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "include/pydfs/pydfs.h"
#include "language/chooser.h"
#include "pipeline/options.h"
#include "pipeline/pipeline.h"

namespace pydfs {

// Threads may share one.
class ModelSet {
 public:
  struct Member {
    Pipeline model;
    Options options;
  };
  using FindTeacher = std::function<std::shared_ptr<const Teacher>(const Archive&)>;
  struct LanguageModels {
    std::shared_ptr<const LanguageIdentifier> identifier;
    // Each is a code and a file. Text too short to judge goes to the first.
    std::vector<std::pair<std::string, std::string>> files;
    std::string language_field = {};  // the metadata field that states a record's language, if any
  };

  // Both throw ModelError, or std::invalid_argument for bad settings.
  ModelSet(const Archive& archive, const Settings& settings, FindTeacher find_teacher = {});
  ModelSet(LanguageModels models, const Settings& settings, FindTeacher find_teacher = {});
  ~ModelSet();

  const Settings& settings() const { return settings_; }
  RunOptions run_options() const { return {text_options_}; }
  bool refines() const { return bool(find_teacher_); }
  bool has_single_roots() const { return chooser_ || only().model.parser.style().single_root; }

  // Null if there is one model, whose language is then 0.
  const LanguageChooser* chooser() const { return chooser_ ? &*chooser_ : nullptr; }
  const std::string& language_field() const { return language_field_; }
  size_t languages() const { return members_.size(); }
  // Opens the model when it is first needed. A language with none gets the chooser's fallback.
  const Member& operator[](Language language) const;
  // Throws std::logic_error if there are several.
  const Member& only() const;

 private:
  std::unique_ptr<Member> configure(const Archive& archive) const;
  const Member& open(Language language) const;

  const Settings settings_;
  const TextOptions text_options_;
  const std::shared_ptr<const UserLexicon> lexicon_;
  const FindTeacher find_teacher_;
  std::optional<LanguageChooser> chooser_;
  std::string language_field_;
  std::vector<std::string> files_;
  mutable std::vector<std::atomic<const Member*>> members_;
  mutable std::timed_mutex opening_;
};

}  // namespace pydfs
