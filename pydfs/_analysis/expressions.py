"""Decide which strings fit a search pattern's regular expressions, in bounded time and memory."""

import math
import re
import time
import unicodedata
from collections.abc import Callable
from typing import Any

from pydfs._base.errors import InputError

Decide = Callable[[list[str]], list[bool]]

_SECONDS = 1.0  # for one list of strings, and as long again for every 10,000 in it
_MAX_COPIES = 200_000  # characters, once every repeat is written out as the library does
_UNTIMED_STEPS = 20_000  # Reading the clock takes longer than most matches do.
_COUNT = re.compile(r"(\)?)\{(\d+)")
# Either could hide a repeat from the count, and a group that calls itself may never return.
_REFUSED = {
    r"\(\?[a-zA-Z01]*x[-a-zA-Z01]*[:)]|\(\?#": "comments and the flag x are",
    r"\(\?(R|[-+]?\d|&|P[>&])": "a call of a group is",
}


def compile_expression(text: str, literal: bool, character: int) -> Decide:
    """Strings that Unicode holds to be the same, such as é and e with an accent, count as one."""
    text = unicodedata.normalize("NFC", text)
    if literal:
        return lambda strings: [unicodedata.normalize("NFC", one) == text for one in strings]
    import regex

    def refusal(cause: str, offset: int = 0) -> InputError:
        return InputError(f"pattern, character {character + offset}: {cause}")

    for sign, name in _REFUSED.items():
        if found := re.search(r"(?<!\\)(\\\\)*(" + sign + ")", text):
            raise refusal(f"{name} not supported in a regular expression", found.start(2) + 1)
    if _written_out(text) > _MAX_COPIES:
        raise refusal("the regular expression repeats too much")
    try:
        compiled = regex.compile(text, cache_pattern=False)
    except Exception as error:  # The library has several kinds, and lets RecursionError through.
        cause, offset = getattr(error, "msg", error), getattr(error, "pos", None) or 0
        raise refusal(f"bad regular expression: {cause}", offset + 1) from None

    untimed = _longest_untimed(text)

    def decide(strings: list[str]) -> list[bool]:
        deadline = time.thread_time() + _SECONDS * (1 + len(strings) / 10_000)
        fits = []
        for string in strings:
            normal = unicodedata.normalize("NFC", string)
            if len(normal) <= untimed:
                fits.append(compiled.fullmatch(normal, concurrent=False) is not None)
            elif (fit := _fits(compiled, normal, deadline)) is not None:
                fits.append(fit)
            else:
                raise refusal(f"the regular expression takes too long on {string[:40]!r}")
        return fits

    return decide


def _written_out(text: str) -> int:
    """A bound on its length, taking every repeated group to lie inside the one before."""
    counts = [(bool(group), int(digits[:9])) for group, digits in _COUNT.findall(text)]
    longest = max((count for group, count in counts if not group), default=0)
    copies = math.prod(count + 1 for group, count in counts if group) << text.count(")+")
    return (len(text) + longest * len(counts)) * copies


def _longest_untimed(text: str) -> int:
    """The length up to which no string can take many steps. Each choice at most doubles the ways
    to match, and each repeat of one character multiplies them by the length."""
    if re.search(r"\)[*+]|\{", text):
        return 0
    ways = (_UNTIMED_STEPS >> text.count("|") + text.count("?")) / (len(text) + 1)
    return int(ways ** (1 / max(text.count("*") + text.count("+"), 1))) - 1


def _fits(compiled: Any, string: str, deadline: float) -> bool | None:
    """None if the time runs out. The library's clock counts other threads' time too."""
    timeout = _SECONDS / 4
    while time.thread_time() < deadline:
        try:
            return compiled.fullmatch(string, concurrent=False, timeout=timeout) is not None
        except TimeoutError:
            timeout *= 2
        except MemoryError:
            break
    return None
