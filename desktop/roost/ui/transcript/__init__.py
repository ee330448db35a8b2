"""The virtualised chat transcript.

`pager` keeps a window of turns, `outline` turns each into rows, a row draws itself on a `sheet` when it
comes into view, and `scroller` places the sheets. Nothing costs more in a long chat than in a short one.
"""
