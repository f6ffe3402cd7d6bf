import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest

import seolbi

SOURCE = Path(seolbi.__file__).parent
CATALOGUES = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in SOURCE.glob("messages/*.toml")}


@pytest.mark.parametrize("area", CATALOGUES)
def test_both_languages_take_the_same_arguments(area):
    for key, texts in CATALOGUES[area].items():
        korean, english = ({name for _, name, _, _ in Formatter().parse(texts[each]) if name} for each in ("ko", "en"))
        assert korean == english, key


def test_every_key_in_the_source_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    used = re.findall(r'(?:message|SeolbiError)\(\s*"(\w+)\.(\w+)"', source)
    assert used and [f"{area}.{key}" for area, key in used if key not in CATALOGUES[area]] == []
