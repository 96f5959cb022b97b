"""The styles of a Word file. The body carries no direct formatting, so that changing a style restyles the document."""

from typing import Any, NamedTuple

from docx import Document as new_document
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

INK, MUTED, ACCENT, RULE, WASH = "1C2127", "5C6670", "1F4E6B", "CDD4DA", "F3F5F7"
TEXT_MILLIMETRES = 160
TEXT_WIDTH = Mm(TEXT_MILLIMETRES).twips
RIGHT_TAB = f'<w:tabs><w:tab w:val="right" w:pos="{TEXT_WIDTH}"/></w:tabs>'


class Look(NamedTuple):
    size: float = 10.5
    colour: str = INK
    before: float = 0
    after: float = 7
    bold: bool = False
    italic: bool = False
    keep_with_next: bool = False
    indent: float = 0
    font: str = "Calibri"
    frame: str = ""  # borders, shading and tabs, as XML


def _borders(sides: str, line: str, size: int, space: int, colour: str) -> str:
    look = f'w:val="{line}" w:sz="{size}" w:space="{space}" w:color="{colour}"'
    return "<w:pBdr>" + "".join(f"<w:{side} {look}/>" for side in sides.split()) + "</w:pBdr>"


_SHADED = f'<w:shd w:val="clear" w:color="auto" w:fill="{WASH}"/>'
_BOX = "top left bottom right"
PARAGRAPH_STYLES = {
    "Normal": Look(),
    "Body Text": Look(),
    "Lead-in": Look(after=4, keep_with_next=True),
    "Team": Look(12, ACCENT, after=14, bold=True, frame=RIGHT_TAB),
    "Title": Look(24, after=4, bold=True, keep_with_next=True),
    "Subtitle": Look(11, MUTED, after=16, frame=_borders("bottom", "single", 10, 8, ACCENT) + RIGHT_TAB),
    "Heading 1": Look(15, ACCENT, 15, 4, bold=True, keep_with_next=True),
    "Heading 2": Look(12.5, INK, 13, 4, bold=True, keep_with_next=True),
    "Heading 3": Look(11, ACCENT, 11, 3, bold=True, keep_with_next=True),
    "Heading 4": Look(11, MUTED, 9, 3, bold=True, keep_with_next=True),
    "TOC Heading": Look(15, ACCENT, 12, 4, bold=True, keep_with_next=True),
    "toc 1": Look(before=3, after=1, frame=RIGHT_TAB),
    "toc 2": Look(10, MUTED, after=0, indent=14, frame=RIGHT_TAB),
    "toc 3": Look(10, MUTED, after=0, indent=28, frame=RIGHT_TAB),
    "List Bullet": Look(after=4),
    "List Number": Look(after=4),
    "Quote": Look(italic=True, indent=12, frame=_borders("left", "single", 18, 9, RULE)),
    "Code": Look(9, INK, 6, 12, indent=6, font="Consolas", frame=_borders(_BOX, "single", 4, 5, WASH) + _SHADED),
    "Gap": Look(10, MUTED, 6, 12, indent=6, frame=_borders(_BOX, "dashed", 4, 5, "A9B2BA")),
    "Table Text": Look(9.5, after=0),
    "Table Heading": Look(9.5, ACCENT, after=0, bold=True, keep_with_next=True),
    "After Table": Look(4, after=4),
    "End Heading": Look(11, ACCENT, 12, 3, True, keep_with_next=True, frame=_borders("top", "single", 4, 8, RULE)),
    "Source": Look(9, MUTED, 3, 2, keep_with_next=True),
    "Source Note": Look(8.5, after=0),
    "Lineage": Look(9, after=1, keep_with_next=True, frame='<w:tabs><w:tab w:val="left" w:pos="1200"/></w:tabs>'),
    "Footer": Look(8.5, MUTED, after=0, frame=RIGHT_TAB),
}
CHARACTER_STYLES = {
    "Note Citation": f'<w:i w:val="0"/><w:color w:val="{MUTED}"/><w:vertAlign w:val="superscript"/>',
    "Note Number": f'<w:color w:val="{ACCENT}"/>',
    "Hyperlink": f'<w:color w:val="{ACCENT}"/><w:u w:val="single"/>',
    "Strong": "<w:b/>",
}
TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="DataTable"><w:name w:val="Data Table"/>
<w:tblPr><w:tblBorders><w:bottom w:val="single" w:sz="4" w:color="{RULE}"/>
<w:insideH w:val="single" w:sz="4" w:color="{RULE}"/></w:tblBorders>
<w:tblCellMar><w:top w:w="70" w:type="dxa"/><w:left w:w="110" w:type="dxa"/>
<w:bottom w:w="60" w:type="dxa"/><w:right w:w="110" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="8" w:color="{ACCENT}"/>
</w:tcBorders>{_SHADED}</w:tcPr></w:tblStylePr></w:style>"""


def styled_file(*, compact: bool, paper: tuple[float, float]) -> tuple[WordFile, dict[str, str]]:
    """An empty document that has only our styles, and their ids by name."""
    file = new_document()
    section = file.sections[0]
    section.page_width, section.page_height = map(Mm, paper)
    section.left_margin = section.right_margin = Mm((paper[0] - TEXT_MILLIMETRES) / 2)
    section.top_margin = section.bottom_margin = Mm(15 if compact else 21)
    section.footer_distance = Mm(8 if compact else 12)
    for style in list(file.styles):
        if style.name not in ("Normal", "Default Paragraph Font", "Normal Table", "No List"):
            style.delete()
    looks = {name: _tightened(look) if compact else look for name, look in PARAGRAPH_STYLES.items()}
    ids = {name: _paragraph_style(file, name, look) for name, look in looks.items()}
    for name, look in CHARACTER_STYLES.items():
        style = file.styles.add_style(name, WD_STYLE_TYPE.CHARACTER, builtin=not name.startswith("Note"))
        style.element.append(parse_xml(f"<w:rPr {nsdecls('w')}>{look}</w:rPr>"))
        ids[name] = style.style_id
    file.styles.element.append(parse_xml(TABLE_STYLE))
    file.part.numbering_part.element.clear()
    for setting in file.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")  # or Word opens the file in Compatibility Mode
    return file, ids


def _tightened(look: Look) -> Look:
    return look._replace(size=look.size - 0.5, before=0.7 * look.before, after=0.7 * look.after)


def update_fields_on_opening(file: WordFile) -> None:
    # The schema fixes the order of settings, and this one comes before "compat".
    setting = parse_xml(f'<w:updateFields {nsdecls("w")} w:val="true"/>')
    file.settings.element.find(qn("w:compat")).addprevious(setting)


def _paragraph_style(file: WordFile, name: str, look: Look) -> str:
    style: Any = file.styles["Normal"]
    if name != "Normal":
        style = file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        style.base_style = file.styles["Normal"]
    style.quick_style = True
    properties = style.element.get_or_add_pPr()
    properties.extend(parse_xml(f"<w:pPr {nsdecls('w')}>{look.frame}</w:pPr>"))
    font, paragraph = style.font, style.paragraph_format
    font.name, font.size, font.color.rgb = look.font, Pt(look.size), RGBColor.from_string(look.colour)
    font.bold, font.italic = look.bold or None, look.italic or None
    # Hebrew and Arabic take their size and weight from settings of their own.
    font.cs_bold, size = font.bold, font.element.rPr.sz
    size.addnext(size.makeelement(f"{size.tag}Cs", size.attrib))
    paragraph.space_before, paragraph.space_after, paragraph.line_spacing = Pt(look.before), Pt(look.after), 1.05
    paragraph.keep_with_next, paragraph.widow_control = look.keep_with_next or None, True
    if look.indent:
        paragraph.left_indent = Pt(look.indent)
        paragraph.right_indent = None if name.startswith("toc") else Pt(look.indent)
    if name.startswith("Heading"):
        style.next_paragraph_style = file.styles["Body Text"]
        properties.append(parse_xml(f'<w:outlineLvl {nsdecls("w")} w:val="{int(name[-1]) - 1}"/>'))
    return str(style.style_id)


def list_definition(number: int, *, ordered: bool) -> Any:
    """Word's description of one kind of list, at every depth."""
    levels = []
    for depth in range(9):
        form = ("decimal", "lowerLetter", "lowerRoman")[depth % 3] if ordered else "bullet"
        marker = f"%{depth + 1}." if ordered else "•–"[depth % 2]
        levels.append(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{marker}"/>'
            f'<w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{460 + 380 * depth}" w:hanging="360"/></w:pPr>'
            f'<w:rPr><w:color w:val="{ACCENT}"/></w:rPr></w:lvl>'
        )
    return parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>')
