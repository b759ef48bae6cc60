"""Match strings against a search pattern's regular expressions, in bounded time and memory."""

import math
import re
import time
import unicodedata
from collections.abc import Callable
from typing import Any

from pydfs._base.errors import InputError

MatchStrings = Callable[[list[str]], list[bool]]

_SECONDS = 1.0  # One list of strings may take this long, plus as much per 10,000 strings.
_MAX_COPIES = 200_000  # The library unrolls repeats, to at most this many characters.
_UNTIMED_STEPS = 20_000  # Reading the clock takes longer than most matches do.
_COUNT = re.compile(r"(\)?)\{(\d+)")
# A "]" that comes first in a class is a literal, and "[:alpha:]" is not a nested class.
_CLASS_TOKEN = re.compile(r"\\.|\[:\^?\w+:\]|\[\^?\]?|\]|&&")
# Either could hide a repeat from the count, and a group that calls itself may never return.
_REFUSED = {
    r"\(\?[a-zA-Z01]*x[-a-zA-Z01]*[:)]|\(\?#": "comments and the flag x are",
    r"\(\?(R|[-+]?\d|&|P[>&])": "a call of a group is",
}


def compile_expression(text: str, literal: bool, character: int) -> MatchStrings:
    """Strings are compared in NFC, so é equals e followed by a combining accent."""
    text = unicodedata.normalize("NFC", text)
    if literal:
        return lambda strings: [unicodedata.normalize("NFC", one) == text for one in strings]
    import regex

    def refusal(cause: str, offset: int = 0) -> InputError:
        return InputError(f"pattern, character {character + offset}: {cause}")

    for syntax, name in _REFUSED.items():
        if found := re.search(r"(?<!\\)(\\\\)*(" + syntax + ")", text):
            raise refusal(f"{name} not supported in a regular expression", found.start(2) + 1)
    if _unrolled_length(text) > _MAX_COPIES:
        raise refusal("the regular expression repeats too much")
    combines_classes = _combines_classes(text)
    if combines_classes and (found := re.search(r"(?<!\\)(--|~~|\|\|)", text)):
        cause = f"{found[0]!r} is ambiguous beside nested classes or &&; escape it with backslashes"
        raise refusal(cause, found.start() + 1)
    try:
        flags = regex.VERSION1 if combines_classes else 0
        compiled = regex.compile(text, flags, cache_pattern=False)
    except Exception as error:  # The library has several kinds, and lets RecursionError through.
        cause, offset = getattr(error, "msg", str(error)), getattr(error, "pos", None) or 0
        raise refusal(f"bad regular expression: {cause}", offset + 1) from None

    untimed = _longest_untimed(text)

    def match_strings(strings: list[str]) -> list[bool]:
        deadline = time.thread_time() + _SECONDS * (1 + len(strings) / 10_000)
        matches = []
        for string in strings:
            normal = unicodedata.normalize("NFC", string)
            if len(normal) <= untimed:
                matches.append(compiled.fullmatch(normal, concurrent=False) is not None)
            elif (is_match := _timed_match(compiled, normal, deadline)) is not None:
                matches.append(is_match)
            else:
                raise refusal(f"the regular expression takes too long on {string[:40]!r}")
        return matches

    return match_strings


def _combines_classes(text: str) -> bool:
    """Return whether it has Java's union ``[a[b]]`` or intersection ``[a&&b]`` of classes."""
    depth = 0
    found = False
    for token in _CLASS_TOKEN.findall(text):
        if token == "]":
            depth = max(depth - 1, 0)
        elif token == "&&":
            found |= depth > 0
        elif token in ("[", "[^", "[]", "[^]"):
            found |= depth > 0
            depth += 1
    return found and depth == 0


def _unrolled_length(text: str) -> int:
    """Return an upper bound, which assumes that all repeated groups are nested."""
    counts = [(bool(group), int(digits[:9])) for group, digits in _COUNT.findall(text)]
    longest = max((count for group, count in counts if not group), default=0)
    copies = math.prod(count + 1 for group, count in counts if group) << text.count(")+")
    return (len(text) + longest * len(counts)) * copies


def _longest_untimed(text: str) -> int:
    """Return the length up to which no string can take many steps.

    Each choice at most doubles the ways to match, and each repeat multiplies them by the length.
    """
    if re.search(r"\)[*+]|\{", text):
        return 0
    ways = (_UNTIMED_STEPS >> text.count("|") + text.count("?")) / (len(text) + 1)
    return int(ways ** (1 / max(text.count("*") + text.count("+"), 1))) - 1


def _timed_match(compiled: Any, string: str, deadline: float) -> bool | None:
    """Return None if time runs out. The library's clock counts other threads' time too."""
    timeout = _SECONDS / 4
    while time.thread_time() < deadline:
        try:
            return compiled.fullmatch(string, concurrent=False, timeout=timeout) is not None
        except TimeoutError:
            timeout *= 2
        except MemoryError:
            break
    return None
