"""The names of roles: their standard spelling and their prefixes."""

import re
from functools import lru_cache

PREDICATE_ROLE = "V"
"""The role by which files mark the predicate itself."""
CONTINUATION = "C-"
"""The prefix of the role of a split argument's later pieces."""
REFERENCE = "R-"
"""The prefix of the role of a word that refers to an argument, such as a relative pronoun."""

_PROPBANK_ROLE = re.compile(r"([CR]-)?(?:A(?:RG)?([0-9AM])(-.+)?|(V|REL))", re.IGNORECASE)


@lru_cache(maxsize=4096)
def canonical_role(role: str) -> str:
    """The standard spelling of a `role`: `A0` is `ARG0`, `AM-TMP` is `ARGM-TMP`, and `rel` is `V`."""
    match = _PROPBANK_ROLE.fullmatch(role)
    if not match:
        return role
    prefix, number, suffix, predicate = (part.upper() for part in match.groups(""))
    return prefix + (PREDICATE_ROLE if predicate else f"ARG{number}{suffix}")


@lru_cache(maxsize=4096)
def marks_predicate(role: str) -> bool:
    """Whether `role` marks the predicate, or a piece of it, and not an argument."""
    return canonical_role(role) in (PREDICATE_ROLE, CONTINUATION + PREDICATE_ROLE)
