from PySide6.QtWidgets import QLayout, QLayoutItem, QPushButton
from shiboken6 import Shiboken

from roost.ui.widgets.layout import STRETCH, column, holding, row, tab_stops


def test_tab_stops_follow_the_layout_and_leave_no_wrapper_of_an_item_that_qt_may_free(application):
    def wrapped_items():
        items = (each for each in Shiboken.getAllValidWrappers() if isinstance(each, QLayoutItem))
        return {id(each) for each in items if not isinstance(each, QLayout)}

    last, third, second, first = (QPushButton() for _ in range(4))
    layout = column(row(STRETCH, second, column(third)), 8, holding(row(last)))
    page = holding(layout)
    layout.insertWidget(0, first)
    QPushButton(page)  # in no layout
    before = wrapped_items()
    assert list(tab_stops(layout)) == [first, second, third, last]
    assert wrapped_items() <= before
