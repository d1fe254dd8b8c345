"""The public names of `srlfw.text`."""

from .characters import ATTACHED as ATTACHED
from .characters import URL as URL
from .characters import Folding as Folding
from .characters import is_letter as is_letter
from .characters import is_mark as is_mark
from .characters import is_numeric as is_numeric
from .characters import pieces_of as pieces_of
from .frames import Frames as Frames
from .frames import Glossary as Glossary
from .frames import lemma_of as lemma_of
