"""The vocabulary of a grant."""

from enum import StrEnum


class Capability(StrEnum):
    DERIVE_MANIFESTATION = "derive_manifestation"
    PRODUCE_SPECIFICATION = "produce_specification"
    REVISE_SPECIFICATION = "revise_specification"
    INITIATE_RENDER = "initiate_render"


class Mode(StrEnum):
    PER_ACTION = "per_action"
    PRE_AUTHORIZED = "pre_authorized"
