"""The canvas's layout, with rows beneath cards."""

from dataclasses import replace
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from roost.ui.canvas.layout import FOLD_HEIGHT, GROUP_HEIGHT, Twig, arrange, neighbour
from tests.ui.canvas.test_layout import cards, forests, pitches

_ROWS = st.lists(
    st.tuples(st.integers(1, 2), st.sampled_from(["worker", "isolated", "group", "rest"])), max_size=4
)


@st.composite
def forests_with_workers(draw):
    def with_workers(tree):
        twigs, heights = {}, {}
        for card in cards(tree):
            for place, (depth, kind) in enumerate(draw(_ROWS)):
                key = f"{card} {place}"
                twig = Twig(key, depth, f"{key} branch" if kind == "isolated" else None)
                twigs[card] = (*twigs.get(card, ()), twig)
                heights |= {"group": {key: GROUP_HEIGHT}, "rest": {key: FOLD_HEIGHT}}.get(kind, {})
        return replace(tree, twigs=twigs, heights=heights)

    return [with_workers(tree) for tree in draw(forests())[:2]]


@given(forests_with_workers(), pitches)
def test_workers_follow_their_owner_and_nothing_overlaps(trees, pitch):
    boxes = arrange(trees, pitch)
    for a, b in combinations(boxes.values(), 2):
        assert a.right <= b.x or b.right <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y
    for key, twigs in (each for tree in trees for each in tree.twigs.items()):
        for twig in twigs:
            assert (key := neighbour(boxes, key, 0, 1)) == twig.key
