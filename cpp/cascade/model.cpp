#include "cascade/model.h"

#include <algorithm>
#include <stdexcept>

#include "text/unicode.h"

namespace pydfs {

int confidence(Span<const int16_t> knots, int32_t lead) {
  const int along =
      std::clamp(lead - kConfidenceStart, 0, (kConfidenceKnots - 1) * kConfidenceStep);
  const int below = std::min(along / kConfidenceStep, kConfidenceKnots - 2);
  const int past = along - below * kConfidenceStep;
  return knots[below] + (knots[below + 1] - knots[below]) * past / kConfidenceStep;
}

Model::Model(Archive archive, size_t stages) : stages_(stages), archive_(std::move(archive)) {
  const Span<const uint8_t> style = archive_.get<uint8_t>("style", 2);
  style_ = {style[0] != 0, style[1] != 0};
  const std::string_view labels = archive_.text("labels");
  label_names_ = split(labels, "\n");
  check_model(!label_names_.empty() && label_names_.size() <= 1 << 14 &&
                  labels.find('\t') == labels.npos && find_invalid_utf8(labels) == labels.npos,
              "its labels cannot be read");
  winner_meta_ = archive_.get<int32_t>("winners.meta", stages * kWinnerMetaFeatures);
  for (std::string_view selection : kSelections) {
    curve(selection);
    for (int knot : confidence_knots(selection)) {
      check_model(knot >= 0 && knot <= 1000, "a confidence is not a probability");
    }
  }
}

void Model::add_blank_tuning(size_t stages, Archive& archive) {
  archive.put("winners.meta", std::vector<int32_t>(stages * kWinnerMetaFeatures));
  for (std::string_view selection : kSelections) {
    std::vector<int32_t> row = Thresholds(stages).to_row();
    row.insert(row.begin(), 0);
    archive.put("curve." + std::string(selection), std::move(row));
    archive.put("confidence." + std::string(selection),
                std::vector<int16_t>(2 * kConfidenceKnots, 500));
  }
}

// Rows of a loss, in thousandths of a point, and the thresholds that gave it; most conservative
// first.
Span<const int32_t> Model::curve(std::string_view selection) const {
  const Span<const int32_t> rows = archive_.get<int32_t>("curve." + std::string(selection));
  check_model(!rows.empty() && rows.size() % curve_width() == 0, "a loss curve has a wrong size");
  return rows;
}

void check_selection(std::string_view selection, double max_loss) {
  if (!std::count(std::begin(kSelections), std::end(kSelections), selection)) {
    throw std::invalid_argument("selection is " + quote(selection) +
                                "; choose dynamic, winners, vine or none");
  }
  if (!(max_loss >= 0)) throw std::invalid_argument("max_loss must be 0 or more");
}

Thresholds Model::thresholds(std::string_view selection, double max_loss) const {
  check_selection(selection, max_loss);
  const Span<const int32_t> rows = curve(selection);
  const size_t width = curve_width();
  size_t chosen = 0;
  for (size_t row = 0; row < rows.size(); row += width) {
    if (rows[row] <= 1000 * max_loss + 1e-6) chosen = row;
  }
  return Thresholds(rows.slice(chosen + 1, width - 1), stages_);
}

Span<const int16_t> Model::confidence_knots(std::string_view selection) const {
  return archive_.get<int16_t>("confidence." + std::string(selection), 2 * kConfidenceKnots);
}

}  // namespace pydfs
