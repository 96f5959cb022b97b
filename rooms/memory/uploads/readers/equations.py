"""An equation in one line, from Office's markup or from MathML. One third must not read as 13."""

from rooms.memory.uploads.readers import marks
from rooms.memory.uploads.readers.packages import Element, local

UNSHOWN = {"annotation", "annotation-xml", "del"}


def equation(element: Element) -> str:
    tag = local(element)
    if tag.endswith("Pr") or tag in UNSHOWN:
        return ""
    if not len(element):
        return element.text or ""
    parts = [equation(child) for child in element if not local(child).endswith("Pr")]
    match tag, parts:
        case "f" | "mfrac", [above, below]:
            return f" {_grouped(above)}/{_grouped(below)} "
        case "sSup" | "msup", [base, power]:
            return base + marks.shifted(power, raised=True)
        case "sSub" | "msub" | "limLow" | "munder", [base, index]:
            return base + marks.shifted(index, raised=False)
        case "sSubSup" | "msubsup" | "munderover", [base, index, power]:
            return base + marks.shifted(index, raised=False) + marks.shifted(power, raised=True)
        case ("rad", [degree, base]) | ("mroot", [base, degree]):
            return f"{marks.shifted(degree, raised=True)}√{_grouped(base)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "nary", [start, end, body]:
            bounds = marks.shifted(start, raised=False) + marks.shifted(end, raised=True)
            return f"{_setting(element, 'chr', '∫')}{bounds} {body}"
        case "d" | "mfenced", _:
            return _setting(element, "begChr", "(") + ", ".join(parts) + _setting(element, "endChr", ")")
        case "mr" | "mtr", _:
            return ", ".join(parts)
        case "m" | "eqArr" | "mtable", _:
            return "; ".join(parts)
    return "".join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if text.replace(".", "").isalnum() else f"({text})"


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return default if found is None else next(iter(found.attrib.values()), "")
