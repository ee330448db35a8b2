#!/bin/sh
# Installs what `make run`, `make test` or `make package` needs, and does nothing once it is there.
# Its argument is that target's name.
set -eu
cd "$(dirname "$0")/.."
purpose=$1
python=${PYTHON:-python3}

say() { printf 'roost: %s\n' "$*" >&2; }

# What is needed, and its package under apt, dnf and pacman.
needs() {
    cat <<'END'
libEGL.so.1              libegl1             libglvnd-egl          libglvnd
libGL.so.1               libgl1              libglvnd-glx          libglvnd
libglib-2.0.so.0         libglib2.0-0        glib2                 glib2
libdbus-1.so.3           libdbus-1-3         dbus-libs             dbus
libfontconfig.so.1       libfontconfig1      fontconfig            fontconfig
libxkbcommon.so.0        libxkbcommon0       libxkbcommon          libxkbcommon
libxkbcommon-x11.so.0    libxkbcommon-x11-0  libxkbcommon-x11      libxkbcommon-x11
libxcb-cursor.so.0       libxcb-cursor0      xcb-util-cursor       xcb-util-cursor
libxcb-icccm.so.4        libxcb-icccm4       xcb-util-wm           xcb-util-wm
libxcb-keysyms.so.1      libxcb-keysyms1     xcb-util-keysyms      xcb-util-keysyms
libxcb-shape.so.0        libxcb-shape0       libxcb                libxcb
libwayland-client.so.0   libwayland-client0  libwayland-client     wayland
libwayland-cursor.so.0   libwayland-cursor0  libwayland-cursor     wayland
END
    [ "$purpose" != package ] || cat <<'END'
objdump                  binutils            binutils              binutils
dpkg-shlibdeps           dpkg-dev            dpkg-dev              dpkg
END
    [ "$purpose" != test ] || cat <<'END'
Xvfb                     xvfb                xorg-x11-server-Xvfb  xorg-server-xvfb
xdotool                  xdotool             xdotool               xdotool
openbox                  openbox             openbox               openbox
trayer                   trayer              trayer                trayer
dbus-daemon              dbus                dbus-daemon           dbus
dunst                    dunst               dunst                 dunst
gnome-keyring-daemon     gnome-keyring       gnome-keyring         gnome-keyring
npm                      npm                 npm                   npm
bwrap                    bubblewrap          bubblewrap            bubblewrap
chromium                 chromium            chromium              chromium
git-lfs                  git-lfs             git-lfs               git-lfs
END
}

is_present() {
    case $1 in
        lib*) "$python" -I -S -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$1" 2>/dev/null ;;
        *) command -v "$1" >/dev/null ;;
    esac
}

# Prints the given column (1 to 4) for each thing that is missing.
missing() {
    needs | while read -r thing apt dnf pacman; do
        is_present "$thing" || echo "$thing $apt $dnf $pacman"
    done | cut -d' ' -f"$1" | sort -u | tr '\n' ' '
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    manager=$1
    shift
    say "installing with $manager$([ "$(id -u)" = 0 ] || echo ', through sudo'): $*"
    case $manager in
        apt-get)
            as_root apt-get update -qq || true  # one unreachable source must not stop the others
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" ;;
        dnf) as_root dnf install -y "$@" ;;
        pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    esac
}

# shellcheck disable=SC2046  # the lists are meant to split into words
install_system_needs() {
    [ "$(uname -s)" = Linux ] && [ -n "$(missing 1)" ] || return 0
    if command -v apt-get >/dev/null; then install_packages apt-get $(missing 2) || true
    elif command -v dnf >/dev/null; then install_packages dnf $(missing 3) || true
    elif command -v pacman >/dev/null; then install_packages pacman $(missing 4) || true
    fi
    [ -z "$(missing 1)" ] || say "these are missing; install them with your package manager: $(missing 1)"
}

find_uv() {
    uv=$(command -v uv || echo .tools/bin/uv)
    [ ! -x "$uv" ] || return 0
    say "installing uv into .tools/"
    if ! "$python" -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then
        install_packages apt-get python3-venv
    fi
    "$python" -m venv .tools
    .tools/bin/python -m pip install --quiet --disable-pip-version-check uv
}

# The makers' own builds, which have no dependencies. Jcode is on npm for one platform only.
acp_packages() {
    platform=$(uname -sm | tr 'A-Z ' 'a-z-' | sed 's/x86_64/x64/; s/aarch64/arm64/')
    printf 'opencode-%s@1.19.5' "$platform"
    [ "$platform" != linux-x64 ] || printf ' @1jehuang/jcode-linux-x64@1.1.0'
}

# shellcheck disable=SC2046
install_acp_agents() {
    [ "$(cat .tools/agents/installed 2>/dev/null)" != "$(acp_packages)" ] || return 0
    say "installing into .tools/agents/: $(acp_packages)"
    mkdir -p .tools/agents
    npm install --prefix .tools/agents --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
        --loglevel=error $(acp_packages) && acp_packages >.tools/agents/installed
}

install_bridge_tools() {
    ! cmp -s vscode-bridge/package-lock.json vscode-bridge/node_modules/installed || return 0
    say "installing TypeScript and ESLint into vscode-bridge/node_modules/"
    npm ci --prefix vscode-bridge --ignore-scripts --no-audit --no-fund --loglevel=error &&
        cp vscode-bridge/package-lock.json vscode-bridge/node_modules/installed
}

install_editor() {
    wanted=code-server=4.114
    if [ "$(cat .tools/code-server/installed 2>/dev/null)" != "$wanted" ]; then
        command -v micromamba >/dev/null || return 1
        say "installing into .tools/code-server/: $wanted"
        rm -rf .tools/code-server
        micromamba create --quiet --yes --prefix "$PWD/.tools/code-server" --override-channels \
            --channel conda-forge "$wanted" || return 1
        echo "$wanted" >.tools/code-server/installed
    fi
    sync --quiet --group editor
}

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    say "Python 3.11 or later is needed. Name yours with: make $purpose PYTHON=/path/to/python3"
    exit 1
fi
python=$("$python" -c 'import sys; print(sys.executable)')
install_system_needs
find_uv
sync() { "$uv" sync --frozen --inexact --python "$python" "$@"; }
if [ "$purpose" = run ]; then
    sync --no-dev
elif [ "$purpose" = package ]; then
    # Exactly the locked packages and Roost's wheel, since whatever is importable here may be bundled.
    UV_PROJECT_ENVIRONMENT=build/venv "$uv" sync --frozen --python "$python" --no-dev --group package \
        --no-editable --reinstall-package roost --no-compile-bytecode
elif ! sync --group agents; then
    say "the real Codex and Claude Code could not be installed, so the tests that need them will say so"
    sync
fi
if [ "$purpose" = test ] && ! install_acp_agents; then
    say "the real OpenCode and Jcode could not be installed, so the tests that need them will say so"
fi
if [ "$purpose" = test ] && ! install_bridge_tools; then
    say "TypeScript and ESLint could not be installed, so the VS Code bridge is not checked"
fi
if [ "$purpose" = test ] && ! install_editor; then
    say "a real VS Code (code-server, through micromamba) is not installed, so the tests that need it will say so"
fi
