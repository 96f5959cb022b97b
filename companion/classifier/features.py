"""What a message's wording says about its intent, apart from its subject.

Sentence vectors know the topic, but a question and a statement about one topic lie close together. These features
carry the grammar: how the message opens, and its outline once the words of the subject are blanked out.
"""

import re
from itertools import pairwise

import Stemmer

PROJECT_NAME = "PROJECT"

_GRAMMAR = """
a an the this that these those it its there here i me my mine myself we us our you your yours yourself he she they them
his her their is are was were be been am do does did has have had will would can could may might shall should must need
not no never always what who whom whose which when where why how many much long often if whether to of in on at for from
with by about into as and or but so all any every each everything anything some now yet still again please let lets
want like think up out back before after until without more less too 0 # ? : ,
"""
_PRODUCT = """
note held hold pending waiting confirm save commit dismiss discard snapshot manifestation derive draft specification
spec shape shaping render rendering artifact pdf docx download upload file document handbook faq pager report memory
room inbox library settings project brief filter approve permission remember forget personal show list open close go
find search make create change set revise finalise finalize tell give source zone reply answer dictation
"""
_QUESTION_WORDS = frozenset(["what", "who", "whom", "whose", "which", "when", "where", "why", "how"])
_AUXILIARIES = frozenset(
    ["is", "are", "was", "were", "do", "does", "did", "has", "have", "will", "can", "may", "must", "should"]
)
_SPELLED_OUT = [
    (re.compile(pattern), words)
    for pattern, words in [
        (r"\bcan't\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\blet's\b", "lets"),
        (r"\b(what|who|where|when|how|it|that|there)'?s\b", r"\1 is"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"'s\b", ""),
        (r"\d+(?:[.,:]\d+)*", "0"),
    ]
]
_COURTESY = re.compile(
    r"^(?:(?:ok(?:ay)?|hey|hi|so|right|also|oh|um|well|please|just|now|btw)\b[,!]?\s+)*"
    r"(?:(?:can|could|would|will) you (?:please |just )?(?=\w))?"
)


def _stems(words: list[str]) -> list[str]:
    # A stemmer is cheap to make and is not safe to share between threads.
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


_GRAMMAR_STEMS = frozenset(_stems(_GRAMMAR.split()))
_PRODUCT_STEMS = frozenset(_stems(_PRODUCT.split()))


def features_of(message: str) -> dict[str, float]:
    text = message.replace(PROJECT_NAME, "projectname").casefold().replace("’", "'").strip()
    for pattern, spelled in _SPELLED_OUT:
        text = pattern.sub(spelled, text)
    bare = _COURTESY.sub("", text)
    asks_politely = "you" in text[: len(text) - len(bare)]
    words = re.findall(r"[^\W_]+|[#?:,]", (bare.rstrip("?") if asks_politely else bare).replace("？", "?")) or [""]
    stems = _stems(words)
    outline = _outline(stems)
    found = {f"word {stem}": 1.0 for stem in stems}
    found |= {f"pair {a} {b}": 0.6 for a, b in pairwise(stems)}
    found |= {f"outline {a} {b}": 0.6 for a, b in pairwise(["^", *outline, "$"])}
    found |= {f"opens {' '.join(stems[:size])}": 1.0 for size in (1, 2)}
    found |= {f"opens like {' '.join(outline[:size])}": 0.8 for size in (2, 3)}
    mood = _mood(words)
    about = "product" if _PRODUCT_STEMS.intersection(stems) else "world"
    speaker = "me" if {"i", "my", "me"} & set(words) else "you" if {"you", "your"} & set(words) else "other"
    found |= {f"mood {mood}": 2.0, f"mood {mood} {about} {speaker}": 2.0}
    found[f"subject words {mood} {min(4, sum(map(_is_subject, stems)))}"] = 1.5
    return found


def _is_subject(stem: str) -> bool:
    return stem not in _GRAMMAR_STEMS and stem not in _PRODUCT_STEMS and stem != "projectnam"


def _outline(stems: list[str]) -> list[str]:
    blanked = ["_" if _is_subject(stem) else stem for stem in stems]
    return [stem for before, stem in pairwise(["", *blanked]) if not stem == before == "_"]


def _mood(words: list[str]) -> str:
    opens_a_question = words[0] in _QUESTION_WORDS | _AUXILIARIES and words[1:2] != ["not"]
    if words[-1] == "?" or opens_a_question:
        return "question"
    return "statement" if _AUXILIARIES.intersection(words[1:]) or words[0] in {"the", "our", "we"} else "other"
