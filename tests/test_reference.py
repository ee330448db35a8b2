from tests.support.reference import PAGE, reference


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: make docs"
