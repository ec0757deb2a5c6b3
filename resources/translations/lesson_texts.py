"""Prints the lessons' prose as C++, because lupdate cannot read TOML."""

import json
import tomllib
from pathlib import Path

for path in sorted(Path(__file__).parent.with_name("lessons").glob("*.toml")):
    lesson = tomllib.loads(path.read_text(encoding="utf-8"))
    for field in ("title", "question", "watch", "findings", "point"):
        text = json.dumps(" ".join(lesson[field].split()), ensure_ascii=False)
        print(f'QT_TRANSLATE_NOOP("Lessons", {text});')
