"""The public names of `srlfw.reading`."""

from .downloads import Download as Download
from .downloads import GitDownload as GitDownload
from .downloads import Repository as Repository
from .downloads import WebDownload as WebDownload
from .downloads import cache_folder as cache_folder
from .formats import MAX_RECORD_LINES as MAX_RECORD_LINES
from .formats import Record as Record
from .formats import blocks as blocks
from .formats import most as most
from .tables import TableFormat as TableFormat
from .tables import cell_text as cell_text
