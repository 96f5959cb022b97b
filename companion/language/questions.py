"""Whether a message asks for something to be looked up. Its form decides, whatever it is about."""

from companion.language import guards
from companion.language.note_text import LEAD_IN
from companion.language.phrasing import LONGEST_COMMAND, pattern, request_in, without_opening

_WH = r"(?:wh(?:at|o|om|ose|en|ere|y|ich)|how)(?:'?s|'d|'re)?"
_AUXILIARY = r"(?:is|are|was|were|am|does|did|has|had|should|must|(?:is|are|was|were|does|did|has|have)n't)"
_MODAL = r"(?:can|could|would|will|shall|may|do|have)"
_SUBJECT = r"(?:i|we|you|they|he|she|it|there|anyone|anybody)"
# "When the alarm sounds, leave" and "What they want is speed" open like questions, and go on as statements.
OPENS_A_QUESTION = pattern(
    rf"(?:(?:and|but|hey|hi|sorry|btw|quick question)[,:]? )?(?:(?:in|on|at|by|for|to|since|from) )?"
    rf"(?:{_WH}\b(?! (?:the|an?|{_SUBJECT})\b)|{_AUXILIARY} (?!not\b)|{_MODAL} {_SUBJECT}\b)"
)
QUESTION_MARK = pattern(r"[?？؟][\s!?.)\"”]*$|^\W*¿")
# People leave the mark off in every language.
ASKS_IN_ANOTHER_LANGUAGE = pattern(
    r"^(?:wer|wen|wem|wann|wo(?:her|hin|rüber|für)?|warum|wieso|weshalb|welche\w?|wie|wurden?|gibt es|haben wir"
    r"|qué|quién(?:es)?|cuándo|dónde|cuál(?:es)?|cuánt[oa]s?|cómo|por qué|qui|quel(?:le)?s?|où|pourquoi|combien"
    r"|(?:qu')?est-ce|quem|qual|quais|onde|quanto|chi|quale|perché|wanneer|waar(?:om)?|hoe(?:veel)?|welke"
    r"|кто|что|где|почему|сколько|как(?:ой|ая|ие)) |[吗呢か]。?$|什么|是谁|^谁|哪|多少|是否|怎么"
)
LOOK_UP = pattern(
    r"(?:list|name (?:all|every|the)|enumerate|count|summari[sz]e|recap|explain|describe|compare|search|look (?:up|for)"
    rf"|find|show|(?:tell|remind|give|walk|talk|update|brief|fill|catch|bring) (?:me|us)(?! to\b| that\b)"
    rf"|check (?:if|whether|{_WH})"
    rf"|i (?:(?:need|want|would like) to know|wonder|forg[eo]t {_WH}|can't (?:remember|recall))"
    rf"|any(?:thing)? (?:\w+ )?(?:on|about)"
    r"|(?:the )?(?:status|history|timeline|latest) (?:of|on)|everything (?:on|about))\b"
)
GOES_ON = pattern(r"(?:(?:(?:and|but) )?(?:what|how) about|same (?:question )?for|and)(?: [^\s,;:]+){1,5}")
HAS_A_VERB = pattern(rf"\b(?:{_AUXILIARY}|{_MODAL}|needs?|note|remember)\b|'(?:s|re|m|ll) ")
ASKS_FOR_AN_ACT = pattern(
    r"(?:(?:can|could|would|will) (?:you|u|i|we)|(?:shall|should|may) (?:i|we)|(?:how|what) about \w+ing"
    r"|why (?:not|don't)"
    r"|any chance|do you mind|is it (?:possible|ok(?:ay)?)|are you able)\b"
)
SPECULATES = pattern(
    r"(?:would|wouldn't|might|what if|should (?:i|we)|could we|shall we|is it worth|i wonder|are you)\b"
    r"|.*\b(?:do you (?:think|reckon|feel|suggest|recommend)|your (?:view|opinion|take|thoughts)|good idea)\b"
)
ABOUT_DECIDING = pattern(rf"(?:{_AUXILIARY}|{_MODAL}) (?:i|we|you) (?:please |just )?(?P<order>.+)")
# It wants something of whoever is listening, so it states nothing.
FOR_THE_LISTENER = pattern(
    r"(?:(?:can|could|would|will) (?:you|u)\b"
    r"|(?:i (?:need|want|would like)|i'd like) (?:you to|(?:some )?help|to (?:know|hear|see))\b"
    r"|(?!call |remind |about |for |with |to |like |unlike )\w+ me\b|let me know\b)|.*\bfor me\W*$"
)
LABELLED = pattern(r"(?!(?:quick )?question:)[\w\s]{1,24}:\s")


def is_question(message: str) -> bool:
    return bool(QUESTION_MARK.search(message[-LONGEST_COMMAND:])) or opens_as_question(message)


def opens_as_question(message: str) -> bool:
    text = without_opening(message[:LONGEST_COMMAND])
    return bool(OPENS_A_QUESTION.match(text) or ASKS_IN_ANOTHER_LANGUAGE.search(text) or text.startswith("¿"))


def is_follow_up(message: str) -> bool:
    """ "And for 682", but not "and the hall is booked"."""
    words = request_in(message)
    return bool(GOES_ON.fullmatch(words)) and not HAS_A_VERB.search(words)


def is_look_up(message: str) -> bool:
    """ "List all that we rejected"."""
    return bool(LOOK_UP.match(request_in(message)))


def wants_facts(message: str) -> bool:
    """A question, a follow-up or a look-up, but neither a favour nor an instruction put as a question."""
    if _is_about_deciding(message) or _files_a_note(message):
        return False
    if is_look_up(message) or is_follow_up(message):
        return True
    return is_question(message) and not pattern(r"(?:can|could|would|will) (?:you|u)\b").match(without_opening(message))


def asks_for_an_act(message: str) -> bool:
    """ "Can we start a project?" is a question only in its form."""
    return bool(ASKS_FOR_AN_ACT.match(without_opening(message)))


def speculates(message: str) -> bool:
    return bool(SPECULATES.match(without_opening(message[:LONGEST_COMMAND])))


def is_for_the_listener(message: str) -> bool:
    text = pattern(r"^(?:(?:hey|hi|please|ok(?:ay)?),? )*").sub("", message.strip()[:LONGEST_COMMAND])
    return bool(FOR_THE_LISTENER.match(text)) and not _files_a_note(message)


def is_labelled(message: str) -> bool:
    """ "Open question: who pays?" is something to note."""
    return bool(LABELLED.match(message))


def _files_a_note(message: str) -> bool:
    lead_in = LEAD_IN.match(message)
    return lead_in is not None and not ("remind" in lead_in[0].lower() and is_question(message[lead_in.end() :]))


def _is_about_deciding(message: str) -> bool:
    """ "Should I save that?" is answered with the card. "Did we approve the budget?" is a question for the record."""
    found = ABOUT_DECIDING.fullmatch(without_opening(message[:LONGEST_COMMAND]).rstrip("?？ "))
    order = found["order"] if found else message.rstrip("?？ ")
    if guards.commit_target(order) or guards.discard_target(order) or guards.says_finalise(order):
        return True
    return guards.approval_target(order) == "" and not pattern(r"(?:did|have|had)\b").match(message)
