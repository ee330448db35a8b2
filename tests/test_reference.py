import re
from pathlib import Path

from roost.model import limits
from tests.support.reference import PAGE, reference


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: make docs"


def test_each_stated_limit_has_a_trial():
    trials = "".join(file.read_text(encoding="utf-8") for file in Path(__file__).parent.glob("limits/*.py"))
    assert not limits.__annotations__.keys() - set(re.findall(r"\blimits\.(\w+)", trials))
