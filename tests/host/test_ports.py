import socket

import pytest

from roost.host.ports import PORTS, free_range
from roost.model import limits
from roost.model.errors import RoostError


def test_ranges_never_overlap_those_that_are_promised():
    first = free_range(())
    second = free_range([first])
    assert second >= first + limits.WORKTREE_PORTS
    assert free_range([first + 1]) >= first + 1 + limits.WORKTREE_PORTS


@pytest.mark.parametrize("listens", [True, False])
def test_a_range_with_one_port_in_use_is_passed_over(listens):
    first = free_range(())
    with socket.socket() as server:
        server.bind(("127.0.0.1", first + limits.WORKTREE_PORTS - 1))
        if listens:
            server.listen()
        assert free_range(()) > first
    assert free_range(()) == first


def test_says_when_none_is_left():
    with pytest.raises(RoostError, match="ports in a row"):
        free_range(PORTS[:: limits.WORKTREE_PORTS])
