import pytest

from roost.host.hotkeys import Chord
from roost.host.hotkeys.mac import _CODES
from roost.model.errors import RoostError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ctrl + alt + r", "Ctrl+Alt+R"),
        ("Cmd+Option+enter", "Super+Alt+Return"),
        ("Control+ctrl+SPACE", "Ctrl+Space"),
        ("shift+f12", "Shift+F12"),
        ("F9", "F9"),
    ],
)
def test_a_hotkey_is_read_however_it_is_spelt(typed, meant):
    assert str(Chord.parse(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["Ctrl+", "Ctrl+Alt", "Hyper+R", "Ctrl+F13", "Ctrl+Ж", "Ctrl+ß", "Ctrl+R+T"]
)
def test_what_is_no_hotkey_is_refused_with_the_form_of_one(typed):
    with pytest.raises(RoostError, match="is not a hotkey"):
        Chord.parse(typed)


@pytest.mark.parametrize("typed", ["R", "Shift+7", "Space", "Shift+Return", "F"])
def test_a_key_that_is_needed_for_typing_is_refused(typed):
    with pytest.raises(RoostError, match="in the way of typing"):
        Chord.parse(typed)


def test_each_key_has_a_code_of_its_own_on_macos():
    keys = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "Space", "Return", *(f"F{n}" for n in range(1, 13))]
    assert len({_CODES[key] for key in keys}) == len(keys)
    assert [_CODES[key] for key in ("A", "R", "5", "0", "K", "M")] == [0x00, 0x0F, 0x17, 0x1D, 0x28, 0x2E]
