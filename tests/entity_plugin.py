"""A local plugin that adds layers: named entities, links between them, readings and a genre."""

from collections import Counter, defaultdict

import srlfw
from srlfw import Chunk, RecordError


class Entities(srlfw.SpanLayer):
    """Named entities."""

    name = "entities"


class Readings(srlfw.WordLayer):
    """How each word is read."""

    name = "readings"


class Genre(srlfw.Layer):
    """The kind of text, which holds however it is cut into words."""

    name = "genre"
    rests_on = ()


class Links(srlfw.Layer):
    """Pairs of entities that belong together, each given by its first word."""

    name = "links"
    rests_on = ("entities",)

    @classmethod
    def check(cls, sentence):
        links, words = cls.get(sentence), range(len(sentence.words))
        if not isinstance(links, list) or not all(
            isinstance(link, list) and len(link) == 2 and all(word in words for word in link)
            for link in links
        ):
            raise RecordError("'links' must list pairs of word numbers")

    @classmethod
    def moved(cls, value, places, length):
        return [[places[a].start, places[b].start] for a, b in value if places[a] and places[b]]

    @classmethod
    def items(cls, sentence):
        return (("link", tuple(link)) for link in cls.get(sentence))

    @classmethod
    def example(cls, sentence):
        starts = [entity.start for entity in Entities.get(sentence)]
        return [[starts[0], starts[-1]]] if starts else []


class Gazetteer(srlfw.Stage):
    """Gives each word its commonest tag, and finds the entities that training had."""

    name = "gazetteer"
    gives = ("pos", "entities")

    def fit(self, inputs, gold, context):
        tags = defaultdict(Counter)
        for sentence in gold:
            for word, tag in zip(sentence.words, sentence.pos, strict=True):
                tags[word][tag] += 1
        return {
            "tags": {word: counts.most_common(1)[0][0] for word, counts in tags.items()},
            "names": {"".join(s.words[e.start : e.end]): e.label for s in gold for e in Entities.get(s)},
        }

    def load(self, state, context):
        return Lookup(state["tags"], state["names"])


class Lookup(srlfw.Predictor):
    def __init__(self, tags, names):
        self.tags, self.names = tags, names

    def predict(self, batch):
        for sentence in batch.sentences:
            words, found, start = sentence.words, [], 0
            while start < len(words):
                end = next(
                    (e for e in range(len(words), start, -1) if "".join(words[start:e]) in self.names), 0
                )
                if end:
                    found.append(Chunk(start, end, self.names["".join(words[start:end])]))
                start = max(end, start + 1)
            sentence.pos = [self.tags.get(word, "NN") for word in words]
            Entities.set(sentence, found)


class Linker(srlfw.Stage):
    """Links a sentence's first entity to its last."""

    name = "linker"
    gives = "links"
    needs = ("words", "entities")

    def load(self, state, context):
        return Writer("links", Links.example)


class Reader(srlfw.Stage):
    """Reads each word as its first character, and marks the reading if the genre is news."""

    name = "reader"
    gives = "readings"
    needs = ("words", "genre")

    def load(self, state, context):
        return Writer("readings", lambda s: [word[0] + "!" * (Genre.get(s) == "news") for word in s.words])


class Writer(srlfw.Predictor):
    def __init__(self, layer, value_of):
        self.layer, self.value_of = layer, value_of

    def predict(self, batch):
        for sentence in batch.sentences:
            sentence.extra[self.layer] = self.value_of(sentence)  # in place, as a newcomer would


@srlfw.template("entities")
def entity_tag(units):
    """The IOB2 entity tag of the unit's last word."""
    return units.batch.column("entities")[units.last]


class EntitySpans(srlfw.Metric):
    """An entity is right when its span is, whatever its type."""

    name = "entity_spans"
    layer = "entities"
    title = "Entity spans"

    def items(self, sentence):
        return (("", (entity.start, entity.end)) for entity in Entities.get(sentence))


@srlfw.hookimpl
def srlfw_layers():
    return [Links, Entities, Readings, Genre]


@srlfw.hookimpl
def srlfw_stages():
    return [Gazetteer, Linker, Reader]


@srlfw.hookimpl
def srlfw_templates():
    return [entity_tag]


@srlfw.hookimpl
def srlfw_metrics():
    return [EntitySpans]
