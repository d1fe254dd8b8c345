"""Penn Treebank brackets."""

import re

from srlfw import MAX_TREE_DEPTH, Format, RecordError, Sentence, Tree

_TOKEN = re.compile(r"\(([^() ]+) ([^() ]+)\)|\(([^() ]+)|(\))")


class Penn(Format):
    """Bracketed trees, one a line."""

    name = "penn"

    def parse(self, text: str) -> Sentence:
        words: list[str] = []
        tags: list[str] = []
        stack = [Tree("", [])]
        for tag, word, label, _ in _TOKEN.findall(text):
            if word:
                stack[-1].children.append(len(words))
                words.append(word)
                tags.append(tag)
            elif label:
                stack[-1].children.append(phrase := Tree(label, []))
                stack.append(phrase)
            elif len(stack) > 1:
                stack.pop()
            else:
                raise RecordError("a bracket closes that was never opened")
            if len(stack) > MAX_TREE_DEPTH + 1:
                raise RecordError(f"the tree is past the limit of {MAX_TREE_DEPTH} levels")
        roots = stack[0].children
        if len(stack) > 1 or len(roots) != 1 or not isinstance(roots[0], Tree):
            raise RecordError("the brackets do not make one tree")
        return Sentence(words, tags, tree=roots[0])
