"""One small file of each format, all of the same two sentences, and ways to read and write text."""

import io

import srlfw

WORDS = [["我", "想", "看", "书"], ["好", "。"]]
TAGS = [["PN", "VV", "VV", "NN"], ["IJ", "PU"]]
SPANS = [{1: [(0, 1, "ARG0"), (2, 4, "ARG1")], 2: [(0, 1, "ARG0"), (3, 4, "ARG1")]}, {}]
ON_HEADS = [{1: [(0, 1, "ARG0"), (2, 3, "ARG1")], 2: [(0, 1, "ARG0"), (3, 4, "ARG1")]}, {}]


def tabbed(text):
    return "".join(
        f"{line if line[:1] == '#' else chr(9).join(line.split())}\n" for line in text.splitlines()
    )


EXAMPLES = {
    "jsonl": (
        '{"words": ["我", "想", "看", "书"], "pos": ["PN", "VV", "VV", "NN"], "props": ['
        '{"predicate": 1, "args": [{"start": 0, "end": 1, "role": "ARG0"}, '
        '{"start": 2, "end": 4, "role": "ARG1"}]}, '
        '{"predicate": 2, "args": [{"start": 0, "end": 1, "role": "ARG0"}, '
        '{"start": 3, "end": 4, "role": "ARG1"}]}]}\n'
        '{"words": ["好", "。"], "pos": ["IJ", "PU"], "props": []}\n'
    ),
    "props": """\
-   (ARG0*)  (ARG0*)
想  (V*)     *
看  (ARG1*   (V*)
-   *ARG1)   (ARG1*)

-
-
""",
    "conll2005": """\
我  PN  (IP(NP*)  *  -   -   (ARG0*)  (ARG0*)
想  VV  (VP*      *  01  想  (V*)     *
看  VV  (VP*      *  02  看  (ARG1*   (V*)
书  NN  (NP*))))  *  -   -   *)       (ARG1*)

好  IJ  (IP*      *  -   -
。  PU  *)        *  -   -
""",
    "conll2012": """\
#begin document (d/1); part 000
d/1 0 0 我 PN (IP(NP*) -  -  - Li * (ARG0*) (ARG0*) (7)
d/1 0 1 想 VV (VP*     想 01 2 Li * (V*)    *       -
d/1 0 2 看 VV (VP*     看 02 - Li * (ARG1*  (V*)    -
d/1 0 3 书 NN (NP*)))) 书 -  1 Li * *)      (ARG1*) -

d/1 0 0 好 IJ (IP*     -  -  - Li * -
d/1 0 1 。 PU *)       -  -  - Li * -

#end document
""",
    "conll2008": tabbed("""\
1 我 我 PN PN 我 我 PN 2 SBJ  _     ARG0 ARG0
2 想 想 VV VV 想 想 VV 0 ROOT 想.01 _    _
3 看 看 NN VV 看 看 VV 2 COMP 看.02 ARG1 _
4 书 书 NN NN 书 书 NN 3 OBJ  _     _    ARG1

1 好 好 IJ IJ 好 好 IJ 0 ROOT _
2 。 。 PU PU 。 。 PU 1 P    _
"""),
    "conll2009": tabbed("""\
1 我 我 我 PN PN _ _ 2 2 SBJ  SBJ  _ _     ARG0 ARG0
2 想 想 想 VV VV _ _ 0 0 ROOT ROOT Y 想.01 _    _
3 看 看 看 NN VV _ _ 2 2 COMP COMP Y 看.02 ARG1 _
4 书 书 书 NN NN _ _ 2 3 OBJ  OBJ  _ _     _    ARG1

1 好 好 好 IJ IJ _ _ 0 0 ROOT ROOT _ _
2 。 。 。 PU PU _ _ 1 1 P    P    _ _
"""),
    "conllu": tabbed("""\
# newdoc id = d1
# sent_id = 1
1 我 我 _ PN _ 2 nsubj _ _ _     ARG0 ARG0
2 想 想 _ VV _ 0 root  _ _ 想.01 V    _
3 看 看 _ VV _ 2 xcomp _ _ 看.02 ARG1 V
4 书 书 _ NN _ 3 obj   _ _ _     _    ARG1

# sent_id = 2
1 好 好 _ IJ _ 0 root  _ _ _
2 。 。 _ PU _ 1 punct _ _ _
"""),
    "conll2000": "我 PN B-NP\n想 VV B-VP\n看 VV I-VP\n书 NN B-NP\n\n好 IJ O\n。 PU O\n",
    "slashed": (
        "我/PN/S-ARG0 想/VV/rel 看/VV/B-ARG1 书/NN/E-ARG1 \n"
        "我/PN/S-ARG0 想/VV/O 看/VV/rel 书/NN/S-ARG1 \n"
        "好/IJ/O 。/PU/O \n"
    ),
    "penn": """\
( (IP (NP-SBJ-1 (PN 我))
      (VP (VV 想)
          (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 看) (NP(NN 书)))))) )
(IP (IJ 好) (PU 。))
""",
    "sinica": (
        "#1:1.[1] S(ARG0:NP(Head:PN:我)|Head:VV:想|ARG1:VP(Head:VV:看|ARG1:NN:书))#，(COMMACATEGORY)\n"
        "#2:2.[2] NP(Head:IJ:好|particle:PU:。)#\n"
    ),
    "tct": "[dj-1 我/PN [vp-0 想/VV [vp-0 看/VV 书/NN ] ] ]\n[dj-0 好/IJ 。/PU ]\n",
}

_REGISTRY = srlfw.Registry()


def parse(format, text):
    return list(_REGISTRY.create(srlfw.Format, format).read(io.StringIO(text), "file"))


class Notes(srlfw.Reporter):
    def __init__(self):
        self.heard = []

    def note(self, message):
        self.heard.append(message)


def write(format, sentences, notes=None):
    return "".join(srlfw.convert(sentences, _REGISTRY.create(srlfw.Format, format), notes))


def roles(sentence):
    """Each predicate's arguments, as plain data."""
    if sentence.props is None:
        return None
    return {
        prop.predicate: prop.args and sorted((arg.start, arg.end, arg.role) for arg in prop.args)
        for prop in sentence.props
    }


def chunks(sentence):
    return sentence.chunks and [(chunk.start, chunk.end, chunk.label) for chunk in sentence.chunks]


def counts(sentences):
    """Sentences, words, propositions and argument pieces."""
    props = [prop for sentence in sentences for prop in sentence.props or ()]
    return len(sentences), sum(len(s.words) for s in sentences), len(props), sum(len(p.args) for p in props)
