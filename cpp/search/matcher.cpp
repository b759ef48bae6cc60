#include "search/matcher.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/error.h"
#include "search/enhanced_arcs.h"

namespace pydfs::search {
namespace {

// One call may take this many steps, which is about a second of work.
constexpr int64_t kBaseSteps = 100'000'000, kStepsPerWord = 1000;

// Searches by backtracking. A memo of the steps that can succeed at each word prunes dead ends.
class Matcher {
 public:
  Matcher(const Query& query, const Document& document, Span<const Sentence> sentences,
          std::string_view source)
      : steps_(query.pattern().steps),
        document_(document),
        source_(source),
        results_(query.test_words(document, sentences)),
        bound_(query.pattern().nodes.size()),
        steps_left_(kBaseSteps +
                    kStepsPerWord * (sentences.end()[-1].end_word() - sentences[0].first_word)) {
    if (query.pattern().enhanced) enhanced_.emplace(query, document, sentences);
  }

  bool visit_matches(const Sentence& sentence, const MatchVisitor& visit) {
    sentence_ = &sentence, words_ = static_cast<int>(sentence.words);
    known_.assign(steps_.size() * (words_ + 1), kUnknown);
    links_.clear(), found_.clear();
    const Goal whole{static_cast<int>(steps_.size()) - 1, 0, 0, nullptr};
    if (possible(whole.step, 0)) solve(&whole, true);

    const size_t width = bound_.size();
    const auto match = [&](size_t number) { return Match(&found_[number * width], width); };
    order_.resize(found_.size() / width);
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [&](size_t a, size_t b) {
      return std::lexicographical_compare(match(a).begin(), match(a).end(), match(b).begin(),
                                          match(b).end());
    });
    return std::all_of(order_.begin(), order_.end(),
                       [&](size_t number) { return visit(sentence, match(number)); });
  }

 private:
  enum Known : uint8_t { kUnknown, kImpossible, kPossible };
  struct Links {
    int first_child = 0, next_sibling = 0;
  };
  // A step to take from a word, or else its parts from that one on; then the next goal.
  struct Goal {
    int step, word;
    size_t part;  // counted from 1, and 0 for the step itself
    const Goal* next;
  };

  [[noreturn]] void give_up(const std::string& cause) const {
    const std::string advice = "; say more about its words, or use fewer of >>, << and ..";
    if (sentence_->line > 0) throw InputError(source_, sentence_->line, cause + advice);
    throw InputError(std::string(source_) + ": sentence " + std::string(sentence_->id) + ": " +
                     cause + advice);
  }
  void count_step() {
    if (--steps_left_ < 0) give_up("the pattern takes too long to try");
  }

  int head(int word) const { return document_.heads[sentence_->first_word + word - 1]; }
  bool passes(int test, int word) const {
    return test == kNone || results_(test, sentence_->first_word + word - 1);
  }

  void link_children() {
    links_.resize(words_ + 1);
    for (int word = words_; word > 0; --word) {
      if (head(word) <= 0) continue;
      links_[word].next_sibling = std::exchange(links_[head(word)].first_child, word);
    }
  }

  template <class Visit>
  bool any_below(const Relation& relation, int top, Visit visit) {
    if (links_.empty()) link_children();
    for (int word = links_[top].first_child, depth = 1; word != 0;) {
      count_step();
      if (depth >= relation.least && passes(relation.label, word) && visit(word)) return true;
      if (depth < relation.most && links_[word].first_child != 0) {
        word = links_[word].first_child, ++depth;
        continue;
      }
      for (; depth > 1 && links_[word].next_sibling == 0; --depth) word = head(word);
      word = links_[word].next_sibling;
    }
    return false;
  }

  template <class Visit>
  bool any_above(const Relation& relation, int word, Visit visit) {
    for (int depth = 1; depth <= relation.most && head(word) > 0; word = head(word), ++depth) {
      count_step();
      if (depth >= relation.least && passes(relation.label, word) && visit(head(word))) return true;
    }
    return false;
  }

  // Lists each word that a path of enhanced arcs leads to. The graph may have cycles, so the search
  // is breadth-first and leaves each word only once.
  void add_enhanced_targets(const Relation& relation, int from, bool downward,
                            std::vector<int>& targets) {
    std::vector<int> frontier{from}, next;
    std::set<int> reached{from};
    for (int depth = 1; depth <= relation.most && !frontier.empty(); ++depth) {
      for (const int word : frontier) {
        const size_t at = sentence_->first_word + word - 1;
        for (const auto& arc : downward ? enhanced_->dependents(at) : enhanced_->heads(at)) {
          count_step();
          if (depth >= relation.least && arc.word != from && enhanced_->passes(relation.label, arc))
            targets.push_back(arc.word);
          if (depth < relation.most && reached.insert(arc.word).second) next.push_back(arc.word);
        }
      }
      frontier = std::exchange(next, {});
    }
  }

  std::vector<int> enhanced_targets(const Relation& relation, int from) {
    std::vector<int> targets;
    if (relation.direction != Direction::kUp) add_enhanced_targets(relation, from, true, targets);
    if (relation.direction != Direction::kDown)
      add_enhanced_targets(relation, from, false, targets);
    std::sort(targets.begin(), targets.end());
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    return targets;
  }

  bool share_a_head(int first, int second) {
    if (!enhanced_) return head(first) > 0 && head(first) == head(second);
    for (const auto& one : enhanced_->heads(sentence_->first_word + first - 1)) {
      for (const auto& other : enhanced_->heads(sentence_->first_word + second - 1)) {
        count_step();
        if (one.word == other.word) return true;
      }
    }
    return false;
  }

  template <class Visit>
  bool any_beside(const Relation& relation, int from, Visit visit) {
    const int stride = relation.side == Side::kBefore ? -1 : 1;
    const int most = relation.direction == Direction::kAnywhere ? words_ : relation.most;
    for (int word = from + stride, away = 1; word > 0 && word <= words_ && away <= most;
         word += stride, ++away) {
      count_step();
      if (relation.direction == Direction::kSibling && !share_a_head(from, word)) continue;
      if (visit(word)) return true;
    }
    return false;
  }

  // Returns whether `visit` is true of some word that the link can lead to.
  template <class Visit>
  bool any_target(const Step& link, int from, Visit visit) {
    const Relation& relation = link.relation;
    const auto fitting = [&](int word) {
      return passes(link.test, word) &&
             (relation.side == Side::kEither || (relation.side == Side::kAfter) == (word > from)) &&
             all_possible(link.parts, word) && visit(word);
    };
    const Direction direction = relation.direction;
    if (enhanced_ && (direction == Direction::kDown || direction == Direction::kUp ||
                      direction == Direction::kDownOrUp)) {
      const std::vector<int> targets = enhanced_targets(relation, from);
      return std::any_of(targets.begin(), targets.end(), fitting);
    }
    switch (direction) {
      case Direction::kSame:
        return fitting(from);
      case Direction::kDown:
        return any_below(relation, from, fitting);
      case Direction::kUp:
        return any_above(relation, from, fitting);
      case Direction::kDownOrUp:
        return any_below(relation, from, fitting) || any_above(relation, from, fitting);
      default:
        return any_beside(relation, from, fitting);
    }
  }

  bool all_possible(const std::vector<int>& parts, int word) {
    return std::all_of(parts.begin(), parts.end(), [&](int part) { return possible(part, word); });
  }

  // The result is exact unless the step has a back-reference, when only false is certain.
  bool possible(int step, int word) {
    Known& known = known_[step * (words_ + 1) + word];
    if (known == kUnknown) known = compute_possible(steps_[step], word) ? kPossible : kImpossible;
    return known == kPossible;
  }

  bool compute_possible(const Step& step, int word) {
    switch (step.kind) {
      case Step::kLink:
        return any_target(step, word, [](int) { return true; });
      case Step::kAll:
        return all_possible(step.parts, word);
      case Step::kAny:
        return std::any_of(step.parts.begin(), step.parts.end(),
                           [&](int part) { return possible(part, word); });
      case Step::kNot:
        return step.refers_back || !possible(step.parts[0], word);
      default:
        return true;
    }
  }

  // Returns whether the step holds, given the words that are bound so far.
  bool holds(int step, int word) {
    const Goal goal{step, word, 0, nullptr};
    return possible(step, word) && (!steps_[step].refers_back || solve(&goal, false));
  }

  // With `keep`, stores every solution and returns false. Otherwise returns whether there is one.
  bool solve(const Goal* goal, bool keep) {
    count_step();
    if (!goal) return !keep || (keep_match(), false);
    const Step& step = steps_[goal->step];
    const auto take = [&](int part, const Goal* next) {
      const Goal inner{part, goal->word, 0, next};
      return solve(&inner, keep);
    };
    if (goal->part > 0 || step.kind == Step::kAll) {
      const size_t part = std::max<size_t>(goal->part, 1);
      if (part > step.parts.size()) return solve(goal->next, keep);
      const Goal rest{goal->step, goal->word, part + 1, goal->next};
      return take(step.parts[part - 1], &rest);
    }
    if (step.kind == Step::kLink) return follow(*goal, keep);
    if (step.kind == Step::kAny) {
      return std::any_of(step.parts.begin(), step.parts.end(), [&](int part) {
        return possible(part, goal->word) && take(part, goal->next);
      });
    }
    if (!holds(step.parts[0], goal->word)) return solve(goal->next, keep);
    return step.kind == Step::kOptional && take(step.parts[0], goal->next);
  }

  bool follow(const Goal& goal, bool keep) {
    const Step& link = steps_[goal.step];
    int unnamed = 0;
    int& bound = link.node == kNone ? unnamed : bound_[link.node];
    const int before = bound;
    const bool solved = any_target(link, goal.word, [&](int word) {
      if (before != 0 && before != word) return false;
      bound = word;
      const Goal parts{goal.step, word, 1, goal.next};
      return solve(&parts, keep);
    });
    bound = before;
    return solved;
  }

  void keep_match() {
    if (found_.size() == kMaxMatchesInSentence * bound_.size()) {
      give_up("the pattern has over " + std::to_string(kMaxMatchesInSentence) +
              " matches in one sentence");
    }
    found_.insert(found_.end(), bound_.begin(), bound_.end());
  }

  const std::vector<Step>& steps_;
  const Document& document_;
  const std::string_view source_;
  const TestResults results_;
  std::optional<EnhancedArcs> enhanced_;
  std::vector<int> bound_, found_;
  int64_t steps_left_;
  const Sentence* sentence_ = nullptr;
  int words_ = 0;
  std::vector<Known> known_;  // by step and word
  std::vector<Links> links_;
  std::vector<size_t> order_;
};

}  // namespace

void find_matches(const Query& query, const Document& document, Span<const Sentence> sentences,
                  std::string_view source, const MatchVisitor& visit) {
  if (sentences.empty()) return;
  Matcher matcher(query, document, sentences, source);
  for (const Sentence& sentence : sentences) {
    if (!matcher.visit_matches(sentence, visit)) return;
  }
}

}  // namespace pydfs::search
