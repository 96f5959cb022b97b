"""How often the local classifier is right about messages that it was not fitted on."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import print_table
from companion.classifier.classify import Classification, in_view_of_form
from companion.classifier.local import examples
from companion.classifier.model import IntentModel, fit
from companion.classifier.patterns import exact_intent, with_project_blanked
from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, Embedder, fetch

EVERYDAY = Path(__file__).parent.parent / "tests" / "companion" / "held_out_intents.tsv"
PROJECTS = ["Community Garden", "Harbour Bridge"]
FOLDS = 5
Labelled = Sequence[tuple[str, str]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cases", type=Path, default=EVERYDAY, help="lines of intents joined by |, a tab and a message"
    )


def run(args: Namespace) -> None:
    if not fetch(EMBEDDER) or (embedder := local.embedder()) is None:
        raise SystemExit("This benchmark needs the embedding model.")
    lines = [line for line in args.cases.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    cases = [(intent, message) for intent, _, message in (line.partition("\t") for line in lines)]
    known = examples()
    vectors = embedder.embed([message for _, message in known])
    folded = []
    for fold in range(FOLDS):
        kept = [number for number in range(len(known)) if number % FOLDS != fold]
        folded += _judge(fit([known[number] for number in kept], vectors[kept]), known[fold::FOLDS], embedder)
    results = {
        f"The examples, cross-validated in {FOLDS} folds": folded,
        f"{len(cases)} other messages": _judge(fit(known, vectors), cases, embedder),
        "The same, by wording alone": _judge(fit(known, None), cases, None),
    }
    rows = [
        [name, _share([right for right, _ in each]), _share([right for right, sure in each if sure])]
        for name, each in results.items()
    ]
    print_table(("Messages", "Right", "Right, of those at 0.7 or above"), rows)


def _judge(model: IntentModel, cases: Labelled, embedder: Embedder | None) -> list[tuple[bool, bool]]:
    """For each message: whether its intent was right, and whether the classifier was sure."""
    verdicts = []
    for label, message in cases:
        blanked = with_project_blanked(message, PROJECTS)
        odds = model.probabilities(blanked, embedder.embed([blanked])[0] if embedder else None)
        exact, likeliest = exact_intent(message, PROJECTS), max(odds, key=odds.__getitem__)
        guess = in_view_of_form(Classification(likeliest, odds[likeliest], "local"), blanked)
        guess = Classification(exact, 1.0, "pattern") if exact else guess
        acceptable = {Classification(each, 1.0, "hint").intent for each in label.split("|")}
        verdicts.append((guess.intent in acceptable, not guess.unsure))
    return verdicts


def _share(verdicts: Sequence[bool]) -> str:
    return f"{sum(verdicts) / len(verdicts):.0%}"
