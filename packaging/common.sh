# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034 # for the scripts that source this one
#
# What the scripts of this folder start with. They run on the user's machine, from a checkout or
# from /usr/src/agx-VERSION.

set -euo pipefail
shopt -s inherit_errexit nullglob
umask 022

TOP=$(realpath "${BASH_SOURCE[0]%/*}/..")
PATH=$PATH:/usr/sbin

dkms_setting() {
	sed -n "s/^$1=\"\(.*\)\"$/\1/p" "$TOP/dkms.conf"
}

VERSION=$(dkms_setting PACKAGE_VERSION)

say() {
	printf 'agx: %s\n' "$*"
}

die() {
	say "$@" >&2
	exit 1
}

have() {
	command -v "$1" >/dev/null
}

# Prints the releases of the installed kernels. One that was removed can leave its folder behind.
installed_kernels() {
	local folder

	for folder in /lib/modules/*; do
		[[ ! -e $folder/kernel && ! -e $folder/build ]] || echo "${folder##*/}"
	done | sort -V
}

# make_scratch: sets scratch to a new folder, which goes when the script ends.
make_scratch() {
	scratch=$(mktemp -d --tmpdir agx.XXXXXX)
	trap 'rm -rf "$scratch"' EXIT
}
