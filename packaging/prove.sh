#!/bin/sh
# `make package-test`: installs the .deb from dist/ in a clean Debian root, and runs tests/packaged on it.
set -eu
cd "$(dirname "$0")/.."
suite=${SUITE:-bookworm}
base=build/debian-$suite
root=$PWD/build/root

fail() { printf 'roost: %s\n' "$*" >&2; exit 1; }

version=$(.venv/bin/python -c 'import roost; print(roost.__version__)')
release=$PWD/dist/roost-$version-linux-$(uname -m)
[ -f "$release.deb" ] || fail "there is no $release.deb. Run make package first."
[ "$(id -u)" = 0 ] || fail "only root can make a Debian root."
if ! command -v debootstrap >/dev/null; then
    echo "roost: installing debootstrap" >&2
    { apt-get update -qq && apt-get install -y -qq debootstrap; } >/dev/null || fail "debootstrap is needed."
fi

if [ ! -f "$base.done" ]; then
    rm -rf "$base"
    debootstrap --variant=minbase "$suite" "$base"
    touch "$base.done"
fi
rm -rf "$root"
cp -a "$base" "$root"
cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
cp "$release.deb" "$root/roost.deb"

# What is mounted in this namespace goes with it, however the run ends.
# shellcheck disable=SC2016  # the inner shell expands these
PACKAGED_ROOT=$root PACKAGED_RELEASE=$release unshare --mount sh -euc '
    mount --rbind /dev "$PACKAGED_ROOT/dev"
    mount -t proc proc "$PACKAGED_ROOT/proc"
    apt() {
        env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
            "$(command -v chroot)" "$PACKAGED_ROOT" apt-get -qq "$@" >/dev/null
    }
    apt update
    apt install --no-install-recommends /roost.deb
    CI=true .venv/bin/pytest tests/packaged/proof.py "$@"
' prove "$@"
