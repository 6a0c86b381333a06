# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What every script of the rig starts with: strict mode, paths, messages and the cache.

set -euo pipefail
shopt -s inherit_errexit

RIG=$(realpath "${BASH_SOURCE[0]%/*}/..")
CHECKOUT=${RIG%/tests/rig}
AGX_CACHE=$(realpath -m "${AGX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agx}")
export AGX_CACHE RIG CHECKOUT

# The options of a make that started the rig are not meant for the builds that the rig starts.
unset MAKEFLAGS MAKELEVEL MFLAGS

# The kernel series that the guest runs by default, and the oldest that the driver supports.
export LINUX_SERIES=7.3 OLDEST_SERIES=7.2

# These change no code. They spare GCC the source positions within macros, and most collecting.
export QUICK_GCC="-ftrack-macro-expansion=0 --param=ggc-min-heapsize=524288"

say() {
	printf 'rig: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit 2
}

# shellcheck source=tests/rig/lib/cache.sh
. "$RIG/lib/cache.sh"
# shellcheck source=tests/rig/lib/build.sh
. "$RIG/lib/build.sh"
