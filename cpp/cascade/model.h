// What the loop needs of a model, whichever kind of scorer it has. A loaded model is validated
// views of an archive. It is immutable, so threads share one.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "cascade/thresholds.h"
#include "features/group.h"

namespace pydfs {

class Scorer;

constexpr int kWinnerMetaFeatures = 14;

// Confidence is interpolated between knots, by an arc's lead over its best rival.
constexpr int kConfidenceKnots = 49;
constexpr int kConfidenceStep = kScoreUnit / 2;
constexpr int kConfidenceStart = -16 * kConfidenceStep;

// The probability, in thousandths, that an arc with this lead is right.
int confidence(Span<const int16_t> knots, int32_t lead);

struct TreeStyle {
  bool projective, single_root;
};

// Throws std::invalid_argument unless any model can run with these.
void check_selection(std::string_view selection, double max_loss);

class Model {
 public:
  virtual ~Model() = default;
  // A workspace for one thread, which must not outlive the model.
  virtual std::unique_ptr<Scorer> make_scorer() const = 0;
  virtual bool finds_entities() const { return false; }

  const Archive& archive() const { return archive_; }
  size_t stages() const { return stages_; }
  TreeStyle style() const { return style_; }
  const std::vector<std::string_view>& label_names() const { return label_names_; }
  const int32_t* winner_meta_weights(size_t stage) const {
    return &winner_meta_[stage * kWinnerMetaFeatures];
  }

  // The most aggressive thresholds that lost at most `max_loss` points of UAS on held-out
  // sentences.
  Thresholds thresholds(std::string_view selection, double max_loss) const;
  // The knots for given tags, then those for predicted ones.
  Span<const int16_t> confidence_knots(std::string_view selection) const;

  // Adds the arrays that tuning replaces, with every shortcut off.
  static void add_blank_tuning(size_t stages, Archive& archive);

 protected:
  // Throws ModelError.
  Model(Archive archive, size_t stages);
  Model(const Model&) = default;
  Model& operator=(const Model&) = default;

  size_t stages_;

 private:
  Span<const int32_t> curve(std::string_view selection) const;
  size_t curve_width() const { return 1 + Thresholds(stages_).to_row().size(); }

  Archive archive_;
  TreeStyle style_;
  std::vector<std::string_view> label_names_;
  Span<const int32_t> winner_meta_;
};

}  // namespace pydfs
