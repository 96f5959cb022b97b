"""Families of words that do the same work in a request, so that one example teaches the whole family."""

import re

ACTS = {
    "show": "show list display view see read preview recap summarise summarize describe review check",
    "make": "make create generate produce build prepare write compose compile start begin initiate",
    "edit": "change edit update correct revise reword amend fix rewrite replace alter modify rework tweak polish "
    "improve shorten expand simplify tighten reorder redraft swap adjust trim condense",
    "keep": "save confirm commit accept keep lock",
    "approve": "approve authorise authorize sign",
    "finish": "finalise finalize activate finish complete wrap",
    "drop": "dismiss discard scrap scratch bin drop delete remove reject toss trash ditch throw wipe erase rid strike",
    "forget": "forget unlearn revoke withdraw",
    "seek": "find search locate look dig",
    "go": "open go switch jump head navigate enter visit hop resume load take bring",
    "leave": "close exit leave unfocus deselect quit shut",
    "fetch": "download export fetch grab get give link copy",
    "arrange": "derive organise organize reorganise reorganize group sort cluster refresh",
    "outside": "email mail send text call phone ring post tweet publish share book schedule order pay buy print fax "
    "forward notify ping invite message reserve transfer deploy sync play google dm",
    "errand": "park pick collect",
    "allow": "allow permit permission grant delegate trust",
    "muse": "think reckon wonder suppose idea opinion advice thought recommend suggest worth better maybe would",
}
THINGS = {
    "note": "note",
    "action": "action task todo",
    "held": "held pending waiting unsaved unconfirmed uncommitted awaiting",
    "snapshot": "snapshot manifestation",
    "draft": "draft specification spec shape",
    "document": "handbook faq pager report document overview guide requirements briefing agenda timeline",
    "artifact": "pdf docx html markdown artifact artefact render output",
    "file": "file upload spreadsheet attachment csv xlsx transcript",
    "place": "room inbox library settings page tab dashboard memory shaping preferences",
    "project": "project engagement workspace projectname",
    "brief": "brief seed setup",
    "filter": "filter tag",
    "job": "job running progress status stuck failed queue processing ready finished done stale",
    "evidence": "source evidence citation cite prove proof invent guess hallucinate quote reference based",
    "setting": "timezone zone reply answer response dictation silence pause yourself verbose wordy concise",
    "private": "personal private myself self mine",
    "own life": "car bike keys mum mom dad wife husband partner son daughter kids sister brother birthday "
    "dentist doctor gym passport allergic favourite favorite prefer",
}
# What only Loomworks has. A question that names none of these, and has a subject, is about the record.
OWN_THINGS = re.compile(
    r"\b(?:snapshots?|manifestations?|draft(?:s|ed|ing)?|spec(?:ification)?s?|shap(?:es?|ing)|render\w*|art[ie]facts?"
    r"|upload\w*|download\w*|pdfs?|docx|handbook|faq|one[- ]pager|(?:status report|decision log)|jobs|held notes?|inbox"
    r"|(?:the|this|my) brief|memory room|loomworks|companion|your (?:answer|source)s?"
    r"|(?-i:PROJECT|Memory|Library|Word|[MDA]\d+))\b",
    re.I,
)
GRAMMAR = """
a an the this that these those it its there here i me my mine myself we us our you your yours yourself he she they them
his her their is are was were be been am do does did has have had will would can could may might shall should must need
not no never always what who whom whose which when where why how many much long often if whether to of in on at for from
with by about into as and or but so all any every each everything anything some now yet still again please let lets
want like think up out back before after until without more less too tell remind remember know say set 0 # ? : ,
"""
