"""Writes the fixtures of a new format version. Run it once, as `python -m tests.compatibility.make_fixtures FOLDER`."""

import json
import os
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django


def main(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.compatibility.filling import fill  # noqa: PLC0415 - models cannot be imported before the set-up

    folder.mkdir()
    data, expected = fill(folder)
    with ZipFile(folder / "data.zip", "w", ZIP_DEFLATED) as bundle:
        for file in (data / "loomworks.sqlite3", *(data / "files").rglob("*")):
            bundle.write(file, file.relative_to(data))
    (folder / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
