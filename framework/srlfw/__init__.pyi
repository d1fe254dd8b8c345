"""The public API. Plugins import nothing else of the core, except the compiled `srlfw.kernels`."""

# For users
from .data.corpus import SPLITS as SPLITS
from .data.corpus import Corpus as Corpus
from .data.corpus import Split as Split
from .data.loading import load_corpus as load_corpus
from .data.loading import sentences_of as sentences_of
from .data.reading import open_source as open_source
from .data.reading import read as read
from .data.records import from_json as from_json
from .data.records import to_json as to_json
from .data.sentence import LAYERS as LAYERS
from .data.sentence import Argument as Argument
from .data.sentence import Chunk as Chunk
from .data.sentence import Layer as Layer
from .data.sentence import Proposition as Proposition
from .data.sentence import Sentence as Sentence
from .data.tree import Tree as Tree
from .errors import SrlfwError as SrlfwError
from .pipeline.model import Model as Model
from .pipeline.model import load as load
from .pipeline.recipe import Recipe as Recipe
from .pipeline.recipe import load_recipe as load_recipe
from .pipeline.running import Run as Run
from .pipeline.running import evaluate as evaluate
from .pipeline.running import run as run
from .pipeline.running import score as score
from .pipeline.streaming import convert as convert
from .pipeline.streaming import label_source as label_source
from .pipeline.training import train as train
from .plugins.registry import Registry as Registry
from .reporting import Reporter as Reporter
from .scoring.metric import Counts as Counts
from .scoring.scorer import Report as Report
from .scoring.scorer import score_sentences as score_sentences
from .statistics.comparison import Comparison as Comparison
from .statistics.comparison import compare as compare
from .studies.running import StudyRun as StudyRun
from .studies.running import study as study

# For every plugin
from .arrays import Bools as Bools
from .arrays import Floats as Floats
from .arrays import Hashes as Hashes
from .arrays import Ints as Ints
from .arrays import ints as ints
from .arrays import offsets_of as offsets_of
from .arrays import ranges as ranges
from .arrays import rows_of as rows_of
from .parallel import map_threads as map_threads
from .plugins.component import Options as Options
from .plugins.component import Paths as Paths
from .plugins.component import RelativePath as RelativePath
from .plugins.component import named as named
from .plugins.hookspecs import hookimpl as hookimpl

# For templates
from .features.batch import OUTSIDE as OUTSIDE
from .features.batch import Batch as Batch
from .features.batch import once as once
from .features.columns import Bag as Bag
from .features.columns import Column as Column
from .features.columns import Texts as Texts
from .features.columns import choose as choose
from .features.templates import Template as Template
from .features.templates import TemplateGroup as TemplateGroup
from .features.templates import TemplateList as TemplateList
from .features.templates import template as template
from .features.templates import unit_template as unit_template
from .features.units import Unit as Unit
from .features.units import Units as Units

# For learners
from .features.table import Features as Features
from .features.table import feature_hashes as feature_hashes
from .learning.learner import FORBIDDEN as FORBIDDEN
from .learning.learner import Examples as Examples
from .learning.learner import Grammar as Grammar
from .learning.learner import Learner as Learner
from .learning.learner import Scorer as Scorer
from .learning.learner import Scores as Scores
from .learning.learner import State as State
from .learning.learner import StepScores as StepScores
from .learning.learner import Structure as Structure
from .learning.learner import Training as Training
from .learning.learner import previous_labels as previous_labels

# For strategies and stages
from .data.roles import CONTINUATION as CONTINUATION
from .data.roles import PREDICATE_ROLE as PREDICATE_ROLE
from .data.roles import REFERENCE as REFERENCE
from .data.roles import canonical_role as canonical_role
from .data.roles import marks_predicate as marks_predicate
from .features.units import UnitKind as UnitKind
from .learning.tagging import TagScheme as TagScheme
from .learning.tagging import span_tags as span_tags
from .learning.tagging import spans_of as spans_of
from .learning.tagging import tags_of as tags_of
from .pipeline.batching import batches as batches
from .pipeline.stage import Context as Context
from .pipeline.stage import Predictor as Predictor
from .pipeline.stage import Stage as Stage
from .pipeline.strategy import Labeling as Labeling
from .pipeline.strategy import SpanTagging as SpanTagging
from .pipeline.strategy import Strategy as Strategy

# For languages, formats, corpora and metrics
from .data.corpus import CorpusReader as CorpusReader
from .data.corpus import split_by_tenths as split_by_tenths
from .data.downloads import Download as Download
from .data.downloads import GitDownload as GitDownload
from .data.downloads import Repository as Repository
from .data.downloads import WebDownload as WebDownload
from .data.formats import MAX_RECORD_LINES as MAX_RECORD_LINES
from .data.formats import Format as Format
from .data.formats import Record as Record
from .data.formats import blocks as blocks
from .data.frames import Frames as Frames
from .data.language import Language as Language
from .data.sentence import MAX_SENTENCE_WORDS as MAX_SENTENCE_WORDS
from .data.sentence import PLACEHOLDER as PLACEHOLDER
from .data.sentence import Origin as Origin
from .data.tree import MAX_TREE_DEPTH as MAX_TREE_DEPTH
from .data.tree import span_of as span_of
from .data.user_corpus import Files as Files
from .errors import RecordError as RecordError
from .files import decode_lines as decode_lines
from .files import read_toml as read_toml
from .scoring.arguments import argument_pieces as argument_pieces
from .scoring.arguments import whole_arguments as whole_arguments
from .scoring.metric import Item as Item
from .scoring.metric import Metric as Metric
from .scoring.metric import Tally as Tally
from .scoring.metric import percent as percent
