"""What the spelling of a role means."""

import re
from functools import lru_cache

PREDICATE_ROLE = "V"
CONTINUATION = "C-"
REFERENCE = "R-"

_PROPBANK_ROLE = re.compile(r"([CR]-)?(?:A(?:RG)?([0-9AM])(-.+)?|(V|REL))", re.IGNORECASE)


@lru_cache(maxsize=4096)
def canonical_role(role: str) -> str:
    """One spelling for PropBank's roles: `A0` is `ARG0`, `AM-TMP` is `ARGM-TMP`, `rel` is `V`."""
    match = _PROPBANK_ROLE.fullmatch(role)
    if not match:
        return role
    prefix, number, suffix, predicate = (part.upper() for part in match.groups(""))
    return prefix + (PREDICATE_ROLE if predicate else f"ARG{number}{suffix}")


@lru_cache(maxsize=4096)
def marks_predicate(role: str) -> bool:
    return canonical_role(role) in (PREDICATE_ROLE, CONTINUATION + PREDICATE_ROLE)
