// The core's teacher, on top of a `pydfs._parse.refining.Refiner`.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bindings.h"
#include "pipeline/teacher.h"

namespace pydfs::bindings {

// It is made, used and destroyed with the GIL.
class PythonOpinion : public Opinion {
 public:
  explicit PythonOpinion(py::object opinion) : opinion_(std::move(opinion)) {}

  void combine(Kind kind, ScoreMatrix& scores, Span<const int> heads) override {
    using Array = py::array_t<float, py::array::c_style | py::array::forcecast>;
    constexpr const char* kNames[] = {"coarse_tags", "full_tags", "entities", "heads", "labels"};
    const Array own({scores.words, scores.choices}, scores.values.data());
    const Array joint =
        opinion_.attr("combine")(kNames[kind], own, std::vector<int>(heads.begin(), heads.end()));
    const Span<const float> values(joint.data(), joint.size());
    if (values.size() != scores.values.size() ||
        !std::all_of(values.begin(), values.end(), [](float one) { return std::isfinite(one); }))
      throw ModelError("damaged teacher: its scores are not numbers");
    std::copy(values.begin(), values.end(), scores.values.begin());
  }

 private:
  py::object opinion_;
};

class PythonTeacher : public Teacher {
 public:
  explicit PythonTeacher(py::object refiner) : refiner_(std::move(refiner)) {}

  // The pointer's last owner need not hold the GIL.
  static std::shared_ptr<const Teacher> share(py::object refiner) {
    const auto destroy = [](const PythonTeacher* teacher) {
      const py::gil_scoped_acquire gil;
      delete teacher;
    };
    return {new PythonTeacher(std::move(refiner)), destroy};
  }

  void consult(const std::vector<Candidate>& candidates, const UseOpinion& use) const override {
    with_gil([&] {
      py::list offered;
      for (const Candidate& one : candidates)
        offered.append(py::make_tuple(one.forms, one.expected_errors));
      const py::cpp_function take([&](size_t candidate, py::object given) {
        PythonOpinion opinion(std::move(given));
        use(candidate, opinion);
      });
      refiner_.attr("consult")(offered, take);
    });
  }

 private:
  py::object refiner_;
};

}  // namespace pydfs::bindings
