from pathlib import Path

import pytest

from roost.host.bundle import forget_bundle

BUNDLE = "/opt/roost/_internal"
OF_THE_BUNDLE = {
    "LD_LIBRARY_PATH": BUNDLE,
    "QT_PLUGIN_PATH": f"{BUNDLE}/PySide6/Qt/plugins",
    "QML2_IMPORT_PATH": f"{BUNDLE}/a/qml:{BUNDLE}/b/qml",
    "_PYI_ARCHIVE_FILE": "/opt/roost/roost",
    "_PYI_PARENT_PROCESS_LEVEL": "0",
}


@pytest.mark.parametrize(
    ("added", "kept"),
    [
        ({}, {}),
        ({"LD_LIBRARY_PATH": f"{BUNDLE}:/a:", "LD_LIBRARY_PATH_ORIG": "/a:"}, {"LD_LIBRARY_PATH": "/a:"}),
        ({"LD_LIBRARY_PATH_ORIG": ""}, {"LD_LIBRARY_PATH": ""}),
        ({"QT_PLUGIN_PATH": f"{BUNDLE}-of-mine"}, {"QT_PLUGIN_PATH": f"{BUNDLE}-of-mine"}),
    ],
)
def test_the_bundles_variables_go_and_the_users_stay(added, kept):
    own = {"PYTHONPATH": "/mine", "PATH": "/opt/roost:/usr/bin"}
    environment = own | OF_THE_BUNDLE | added
    forget_bundle(environment, Path(BUNDLE))
    assert environment == own | kept
