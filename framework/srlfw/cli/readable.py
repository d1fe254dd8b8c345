"""The view of sentences on a terminal, as a format that `label` can write."""

from srlfw.cli.terminal import console
from srlfw.reading.formats import Format
from srlfw.sentences.layer import Layer
from srlfw.sentences.sentence import Sentence
from srlfw.views.terminal import sentence_view


class Readable(Format):
    name = "readable"
    lossless = True  # there is nothing to read back
    is_drawn = True

    glossary: dict[str, dict[str, str]]
    layers: list[type[Layer]]

    def write(self, sentence: Sentence) -> str:
        terminal = console()
        with terminal.capture() as drawn:
            terminal.print(sentence_view(sentence, self.glossary, self.layers))
        return drawn.get()
