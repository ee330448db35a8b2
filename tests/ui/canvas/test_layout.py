from dataclasses import replace
from itertools import combinations, count

from hypothesis import given
from hypothesis import strategies as st

from roost.ui.canvas.layout import LOOSEST_PITCH, TIGHTEST_PITCH, Lane, Tree, arrange, neighbour

pitches = st.integers(TIGHTEST_PITCH, LOOSEST_PITCH)


@st.composite
def forests(draw):
    keys = map(str, count())

    def some(least, most):
        return tuple(next(keys) for _ in range(draw(st.integers(least, most))))

    def tree():
        worktrees = tuple(Lane(next(keys), some(1, 3)) for _ in range(draw(st.integers(0, 5))))
        at_home = some(0 if worktrees else 1, 4)
        checkout = Lane(next(keys) if at_home and draw(st.booleans()) else None, at_home)
        fold = next(keys) if draw(st.booleans()) else None
        return Tree(next(keys), checkout, worktrees, some(0, 4) if fold else (), fold)

    return [tree() for _ in range(draw(st.integers(1, 3)))]


def cards(*trees):
    return [card for tree in trees for lane in (tree.checkout, *tree.worktrees) for card in lane.cards]


def with_a_new_card(tree, place):
    """In the checkout, in a new worktree, or in one that is there."""
    lanes = [tree.checkout, Lane("new branch", ()), *tree.worktrees]
    lanes[place] = replace(lanes[place], cards=(*lanes[place].cards, "new"))
    return replace(tree, checkout=lanes[0], worktrees=(*lanes[2:], *([lanes[1]] if place == 1 else ())))


@given(forests(), pitches)
def test_every_card_has_a_place_and_nothing_overlaps(trees, pitch):
    boxes = arrange(trees, pitch)
    assert set(cards(*trees)) <= set(boxes)
    for a, b in combinations(boxes.values(), 2):
        assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y


@given(forests(), pitches, st.sampled_from([0, 1]))
def test_a_new_chat_moves_no_card_of_a_single_project(trees, pitch, place):
    before, after = arrange(trees[:1], pitch), arrange([with_a_new_card(trees[0], place)], pitch)
    assert all(before[card] == after[card] for card in cards(trees[0]))


@given(forests(), pitches, st.data())
def test_any_new_card_keeps_the_order_and_moves_others_by_a_row_at_most(trees, pitch, data):
    before, old = arrange(trees, pitch), cards(*trees)
    which = data.draw(st.integers(0, len(trees) - 1))
    trees[which] = with_a_new_card(trees[which], data.draw(st.integers(0, len(trees[which].worktrees) + 1)))
    after = arrange(trees, pitch)
    assert sorted(old, key=before.get) == sorted(old, key=after.get)
    assert {after[card].y - before[card].y for card in old} <= {0, pitch}


@given(forests(), pitches)
def test_the_arrow_keys_reach_everything(trees, pitch):
    boxes = arrange(trees, pitch)
    reached, waiting = set(), cards(*trees)[:1]
    while waiting:
        reached.add(key := waiting.pop())
        around = (neighbour(boxes, key, *way) for way in ((0, 1), (0, -1), (1, 0), (-1, 0)))
        waiting += (each for each in around if each and each not in reached)
    assert reached == set(boxes)
