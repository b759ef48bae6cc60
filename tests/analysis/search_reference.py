"""Random search patterns, each with its meaning as a plain Python function.

A step is a function of a sentence, a word and the words bound so far. It yields each way to go on.
"""

import re

FORMS = ("a", "b", "É", "ab")
TAGS = ("N", "V", "X")
LABELS = ("obj", "nsubj", "nsubj:pass")
FEATS = ("_", "Case=Nom", "Case=Acc|Number=Sing")


def random_tree(rng):
    """CoNLL-U, at times with crossing arcs or several roots."""
    order = list(range(1, rng.randint(1, 7) + 1))
    rng.shuffle(order)
    heads = {
        word: rng.choice(order[:at]) if at and rng.random() > 0.1 else 0
        for at, word in enumerate(order)
    }
    return "".join(
        f"{word}\t{rng.choice(FORMS)}\t{rng.choice('ab_')}\t{rng.choice(TAGS)}\t_\t"
        f"{rng.choice(FEATS)}\t{heads[word]}\t{rng.choice(LABELS)}\t_\t_\n"
        for word in sorted(order)
    )


def case(word):
    return dict(item.split("=") for item in (word.feats or "=").split("|")).get("Case")


ATTRIBUTES = {
    "$": lambda word: word.head == 0,
    "word:a": lambda word: word.form == "a",
    "form:É": lambda word: word.form == "É",
    "word:/a.*/": lambda word: word.form.startswith("a"),
    "word:/(?i)é|B/": lambda word: word.form in ("É", "b"),
    "lemma:__": lambda word: word.lemma is not None,
    "lemma://": lambda word: word.lemma is None,
    "lemma!:/a/": lambda word: word.lemma != "a",
    "upos:N": lambda word: word.upos == "N",
    "cpos!:V": lambda word: word.upos != "V",
    "idx:/[12]/": lambda word: word.id < 3,
    "deprel:nsubj:pass": lambda word: word.deprel == "nsubj:pass",
    "Case:Nom": lambda word: case(word) == "Nom",
    "Case?:Acc": lambda word: case(word) in (None, "Acc"),
    "morphofeatures:{__:Sing}": lambda word: case(word) == "Acc",
    "morphofeatures:{/C.*/!:/N.*/}": lambda word: case(word) != "Nom",
    "morphofeatures:{Case!:Nom;Number:/S.*/}": lambda word: case(word) == "Acc",
}


def chain(sentence, low, high):
    """The words whose arcs lead from ``low`` up to ``high``; empty if that is not above it."""
    words = [low]
    while words[-1].head not in (0, high.id):
        words.append(sentence[words[-1].head - 1])
    return words if words[-1].head else []


def below(least, most, side=lambda a, b: True):
    def holds(sentence, a, b, label):
        arcs = chain(sentence, b, a)
        return least <= len(arcs) <= most and label(arcs[0]) and side(a.id, b.id)

    return holds


def above(least, most, side=lambda a, b: True):
    def holds(sentence, a, b, label):
        arcs = chain(sentence, a, b)
        return least <= len(arcs) <= most and label(arcs[-1]) and side(a.id, b.id)

    return holds


ARCS = {
    ">": below(1, 1),
    "<": above(1, 1),
    ">>": below(1, 99),
    "<<": above(1, 99),
    "2,3>>": below(2, 3),
    "1,2<<": above(1, 2),
    ">++": below(1, 1, int.__lt__),
    ">--": below(1, 1, int.__gt__),
    "<++": above(1, 1, int.__lt__),
    "<--": above(1, 1, int.__gt__),
    "<>": lambda *arguments: below(1, 1)(*arguments) or above(1, 1)(*arguments),
}
PLACES = {
    "==": lambda a, b: a.id == b.id,
    ".": lambda a, b: a.id + 1 == b.id,
    "-": lambda a, b: a.id - 1 == b.id,
    "..": lambda a, b: a.id < b.id,
    "--": lambda a, b: a.id > b.id,
    "$+": lambda a, b: a.head == b.head != 0 and a.id + 1 == b.id,
    "$-": lambda a, b: a.head == b.head != 0 and a.id - 1 == b.id,
    "$++": lambda a, b: a.head == b.head != 0 and a.id < b.id,
    "$--": lambda a, b: a.head == b.head != 0 and a.id > b.id,
}
LABEL_TESTS = {"": ".*", "%": ".*", "nsubj": "nsubj", "nsubj:pass": ".*:.*", "/o.*/": "obj"}


def both(first, second):
    return lambda sentence, word, bound: (
        after
        for between in first(sentence, word, bound)
        for after in second(sentence, word, between)
    )


class RandomPattern:
    def __init__(self, rng):
        self.rng = rng
        self.nodes = []
        self.text, self.step = self.link(lambda sentence, a, b: True, 2, False)
        if rng.random() < 0.1:
            text, step = self.link(lambda sentence, a, b: True, 1, False)
            self.text, self.step = f"{self.text} : {text}", both(self.step, step)

    def matches(self, sentence):
        found = self.step(sentence, None, {})
        return sorted([bound.get(node, 0) for node in self.nodes] for bound in found)

    def description(self):
        draw = self.rng.random()
        if draw < 0.1:
            text, test = self.description()
            return f"![{text}]", lambda word: not test(word)
        if draw < 0.2:
            (text, test), (other_text, other) = self.description(), self.description()
            return f"[{text} | {other_text}]", lambda word: test(word) or other(word)
        chosen = self.rng.sample(sorted(ATTRIBUTES), self.rng.choice([0, 0, 0, 1, 1, 2]))
        return "{" + ";".join(chosen) + "}", lambda word: all(ATTRIBUTES[a](word) for a in chosen)

    def link(self, related, depth, negated):
        text, test = self.description()
        node = self.rng.choice(["x", "y", "z", object(), object()])
        if negated and node not in self.nodes:
            node = object()
        elif node not in self.nodes:
            self.nodes.append(node)
        text += f"={node}" if isinstance(node, str) else ""
        rest_text, rest = "", lambda sentence, word, bound: [bound]
        if depth and self.rng.random() < 0.45 * depth:
            rest_text, rest = self.relations(depth - 1, negated)

        def step(sentence, start, bound):
            for word in sentence:
                is_free = bound.get(node, word.id) == word.id
                if is_free and related(sentence, start, word) and test(word):
                    yield from rest(sentence, word, bound | {node: word.id})

        return f"{text} {rest_text}", step

    def relations(self, depth, negated):
        draw = self.rng.random()
        if draw < 0.3:
            (left, first), (right, second) = (self.relations(depth, negated) for _ in "12")
            if draw < 0.2:
                return f"{left} {self.rng.choice(['', '&'])} {right}", both(first, second)
            return f"[{left} | {right}]", lambda *given: [*first(*given), *second(*given)]
        if draw < 0.42:
            text, step = self.relations(depth, True)
            return f"![{text}]", lambda *given: [] if [*step(*given)] else [given[-1]]
        if draw < 0.54:
            text, step = self.relations(depth, negated)
            return f"?[{text}]", lambda *given: [*step(*given)] or [given[-1]]
        symbol = self.rng.choice([*ARCS, *PLACES])
        label = self.rng.choice(["", "", *LABEL_TESTS]) if symbol in ARCS else ""

        def related(sentence, a, b):
            if symbol in PLACES:
                return PLACES[symbol](a, b)
            return ARCS[symbol](
                sentence, a, b, lambda low: re.fullmatch(LABEL_TESTS[label], low.deprel)
            )

        text, step = self.link(related, depth, negated)
        return f"{symbol}{label} ({text})", step
