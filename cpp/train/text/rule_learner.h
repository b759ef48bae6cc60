#pragma once

#include <map>
#include <string>
#include <vector>

#include "morphology/edit_rules.h"

namespace pydfs {

// Learns `EditRules` by majority: tokens vote on a whole form's rule, and types on a suffix's.
class RuleLearner {
 public:
  void add(const RuleKeys& keys, std::string_view form, std::string_view wanted, size_t count);
  void store(const std::string& name, Archive& archive) const;

 private:
  struct Case {
    RuleKeys keys;
    std::string form, edit;
    size_t count;
  };

  std::vector<Case> cases_;
};

}  // namespace pydfs
