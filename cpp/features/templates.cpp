#include "features/templates.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMaxAtoms = 12;
constexpr uint32_t kMaxVariants = 8192;

template <class Names>
int index_of(const Names& names, std::string_view name) {
  const auto found = std::find(std::begin(names), std::end(names), name);
  return found == std::end(names) ? -1 : static_cast<int>(found - std::begin(names));
}

class TemplateReader {
 public:
  explicit TemplateReader(std::string_view source) : source_(source) {}

  std::vector<TemplateGroup> read(std::string_view text) {
    size_t count = 0;
    for (line_ = 1; !text.empty(); ++line_) {
      std::string_view line = without_bom(take_until(text, '\n'));
      line = trim(take_until(line, '#'));
      if (find_invalid_utf8(line) != line.npos) fail("not UTF-8; save the file as UTF-8");
      if (line.empty()) continue;
      if (line.front() == '[' && line.back() == ']') {
        start_group(trim(line.substr(1, line.size() - 2)));
        continue;
      }
      if (groups_.empty()) fail("a template before any group; start with [arcs]");
      if (++count > kMaxTemplates) fail("over " + std::to_string(kMaxTemplates) + " templates");
      groups_.back().templates.push_back(read_template(line));
    }
    end_group();
    return std::move(groups_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(source_, line_, cause);
  }

  GroupKind kind() const { return groups_.back().kind; }

  size_t count_groups(GroupKind kind) const {
    return std::count_if(groups_.begin(), groups_.end(), [&](auto& g) { return g.kind == kind; });
  }

  void end_group() const {
    if (!groups_.empty() && groups_.back().templates.empty()) {
      throw InputError(source_, group_line_, "the group has no templates");
    }
  }

  void start_group(std::string_view name) {
    end_group();
    const int index = index_of(kGroupNames, name);
    if (index < 0) {
      fail("unknown group " + quote(name) +
           "; use arcs, siblings, labels, vine, boundaries, tags or morphology");
    }
    const auto kind = static_cast<GroupKind>(index);
    const size_t limit = kind == kVineGroup ? 1 : kMaxGroups;
    if (count_groups(kind) == limit) {
      fail("more [" + std::string(name) + "] groups than the limit of " + std::to_string(limit));
    }
    groups_.push_back({kind, {}});
    group_line_ = line_;
  }

  Template read_template(std::string_view line) const {
    Template result;
    const std::vector<std::string_view> atoms = split(line, " \t");
    if (atoms.size() > kMaxAtoms) fail("over " + std::to_string(kMaxAtoms) + " atoms");
    for (std::string_view atom : atoms) {
      if (std::count(atoms.begin(), atoms.end(), atom) > 1) fail(quote(atom) + " is repeated");
      read_atom(atom, result);
      result.text.append(result.text.empty() ? "" : " ").append(atom);
    }
    if (result.variants() > kMaxVariants) fail("too many arc atoms in one template");
    check_fits_group(result);
    if (kind() == kLabelGroup) result.distance_values = std::max(result.distance_values, 2u);
    if (kind() == kLabelGroup || kind() == kMorphologyGroup) add_own_tag(result);
    return result;
  }

  // Each tag and direction has its own list of classes, so they cannot share weights.
  static void add_own_tag(Template& result) {
    for (const auto& [role, offset, atom] : result.words) {
      if (role == kModifierRole && offset == 0 && atom == kAtomUpos) return;
    }
    result.words.push_back({kModifierRole, 0, kAtomUpos});
  }

  void read_atom(std::string_view atom, Template& result) const {
    if (kind() >= kParserGroups) return result.words.push_back(read_word_term(atom));
    for (int index = 0; index < kArcAtoms; ++index) {
      if (atom == kArcAtomInfo[index].name) {
        return result.arc_atoms.push_back(static_cast<ArcAtom>(index));
      }
    }
    if (atom == "direction" || atom == "distance") {
      const uint32_t values = atom == "direction" ? 2 : kDistanceCodes;
      result.distance_values = std::max(result.distance_values, values);
    } else if (atom == "between.tags") {
      result.between_tags = true;
    } else {
      result.words.push_back(read_word_term(atom));
    }
  }

  Template::WordTerm read_word_term(std::string_view atom) const {
    std::string_view name = atom;
    std::string_view offset = take_until(name, '.');
    const bool has_offset = offset.find('[') != offset.npos;
    const std::string_view role_name = take_until(offset, '[');
    int role = index_of(kRoleNames, role_name), index = index_of(kWordAtomNames, name);
    if (kind() >= kParserGroups) {
      role = role_name == "word" ? kModifierRole : -1;
      const bool has_tags = kind() != kBoundaryGroup;
      if (index >= (has_tags ? kAtomRunnerUp : kAtomLemma) || index == kAtomLemma) index = -1;
      if (const int own = index_of(kSegmentAtomNames, name); !has_tags && own >= 0)
        index = kAtomChunk + own;
    }
    if (role < 0 || index < 0 || name.empty()) {
      fail("unknown atom " + quote(atom) + "; in this group, atoms look like " +
           (kind() < kParserGroups ? "head.form, mod[-1].upos or distance"
                                   : "word.form or word[-1].shape"));
    }
    int steps = 0;
    if (has_offset) {
      steps = offset.size() == 3 && offset[2] == ']' ? to_number(offset.substr(1, 1)) : -1;
      if (steps < 1 || steps > kMaxOffset || (offset[0] != '-' && offset[0] != '+')) {
        fail("the offset in " + quote(atom) + " must be from [-3] to [+3], with its sign");
      }
      if (offset[0] == '-') steps = -steps;
    }
    return {static_cast<Role>(role), steps, static_cast<WordAtom>(index)};
  }

  void check_fits_group(const Template& result) const {
    const GroupKind kind = this->kind();
    const auto is_sibling = [](auto& term) { return term.role == kSiblingRole; };
    if (kind != kSiblingGroup &&
        std::any_of(result.words.begin(), result.words.end(), is_sibling)) {
      fail("only a [siblings] group can read the sibling");
    }
    if (kind != kArcGroup && result.between_tags) fail("only [arcs] groups can use between.tags");
    if (kind == kVineGroup && (result.reads_tree() || !result.arc_atoms.empty())) {
      fail("a [vine] group can read only words, direction and distance");
    }
    if (kind == kArcGroup && count_groups(kind) == 1 && result.reads_tree()) {
      fail("the first [arcs] group has no tree to read yet; move this template to a later one");
    }
  }

  std::string_view source_;
  size_t line_ = 1, group_line_ = 1;
  std::vector<TemplateGroup> groups_;
};

}  // namespace

bool Template::reads_tree() const {
  return std::any_of(words.begin(), words.end(),
                     [](auto& w) { return w.atom >= kFirstTreeAtom; }) ||
         std::any_of(arc_atoms.begin(), arc_atoms.end(),
                     [](ArcAtom atom) { return atom >= kFirstTreeArcAtom; });
}

uint32_t Template::variants() const {
  uint32_t count = distance_values * (between_tags ? kBetweenClasses : 1);
  for (ArcAtom atom : arc_atoms) count *= kArcAtomInfo[atom].values;
  return count;
}

std::vector<TemplateGroup> parse_templates(std::string_view text, std::string_view source) {
  return TemplateReader(source).read(text);
}

}  // namespace pydfs
