"""The public names of `srlfw.sentences`."""

from .annotations import MAX_SENTENCE_WORDS as MAX_SENTENCE_WORDS
from .annotations import PLACEHOLDER as PLACEHOLDER
from .dependencies import dependency_heads as dependency_heads
from .dependencies import head_word as head_word
from .layer import Item as Item
from .layer import OUTSIDE as OUTSIDE
from .layer import Places as Places
from .layers import Dependencies as Dependencies
from .layers import DependencyTree as DependencyTree
from .layers import Lemmas as Lemmas
from .layers import Morphology as Morphology
from .roles import CONTINUATION as CONTINUATION
from .roles import PREDICATE_ROLE as PREDICATE_ROLE
from .roles import REFERENCE as REFERENCE
from .roles import canonical_role as canonical_role
from .roles import marks_predicate as marks_predicate
from .sentence import Origin as Origin
from .splits import SPLITS as SPLITS
from .splits import Split as Split
from .splits import by_tenths as by_tenths
from .splits import folds as folds
from .splits import held_out as held_out
from .tree import MAX_TREE_DEPTH as MAX_TREE_DEPTH
from .tree import bare_label as bare_label
from .tree import span_of as span_of
