# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# A scratch Debian system in memory, laid over the cache's folders, in which real DKMS, dpkg and
# rpm can install things. It passes for an arm64 machine: cc and strip are the cross tools, uname
# says so, and agxctl runs in QEMU's user mode. It lasts as long as its mount namespace.

# shellcheck source=tests/rig/lib/common.sh
. "${BASH_SOURCE[0]%/*}/../../rig/lib/common.sh"

in_namespace() {
	if unshare --mount true 2>/dev/null; then
		unshare --mount "$@"
	else
		unshare --mount --map-root-user "$@"
	fi
}

# inside [NAME=VALUE]... COMMAND...: runs a command in the system, as root.
inside() {
	unshare --root="$ROOT" --wd=/ /usr/bin/env -i HOME=/root LC_ALL=C.UTF-8 \
		PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "$@"
}

# add_program PATH: from the shell commands on standard input.
add_program() {
	mkdir -p "$ROOT${1%/*}"
	rm -f "$ROOT$1"
	{ echo '#!/bin/sh' && cat; } >"$ROOT$1"
	chmod +x "$ROOT$1"
}

# share FOLDER [PATH]: makes a folder of the host visible, by default under the same name.
share() {
	mkdir -p "$ROOT${2:-$1}"
	mount -n --rbind "$1" "$ROOT${2:-$1}"
}

pass_for_arm64() {
	ln -sf aarch64-linux-gnu-gcc "$ROOT/usr/bin/cc"
	ln -sf aarch64-linux-gnu-strip "$ROOT/usr/bin/strip"

	cp "$ROOT/usr/bin/uname" "$ROOT/usr/lib/uname"
	add_program /usr/bin/uname <<-'PROGRAM'
		case $1 in
		-m) echo aarch64 ;;
		-r) cat /run/release ;;
		*) exec /usr/lib/uname "$@" ;;
		esac
	PROGRAM
	echo 7.3.0-none >"$ROOT/run/release"

	# These come earlier on the PATH than the programs that they stand for.
	add_program /usr/sbin/agxctl <<<'exec qemu-aarch64 /usr/bin/agxctl "$@"'
	add_program /usr/local/sbin/agxctl <<-'PROGRAM'
		[ -e /usr/local/bin/agxctl ] || exec /usr/sbin/agxctl "$@"
		exec qemu-aarch64 /usr/local/bin/agxctl "$@"
	PROGRAM
}

# make_system EMPTY-FOLDER [STEP]...: sets ROOT. The steps are further layers. Needs in_namespace.
make_system() {
	local step layers='' tool

	for step in "${@:2}" installers env; do
		layers+=${layers:+:}$(cached "$step")
	done

	mount -n -t tmpfs tmpfs "$1"
	ROOT=$1/root
	mkdir "$ROOT" "$1"/{upper,work}
	mount -n -t overlay overlay -o "lowerdir=$layers,upperdir=$1/upper,workdir=$1/work" \
		"$ROOT" || die "cannot mount an overlay: that needs Linux 5.11 or later"

	mkdir -p "$ROOT"/{boot,run,tmp,var/tmp,usr/lib/modules,var/lib/{dkms,dpkg/{info,updates}}}
	touch "$ROOT/var/lib/dpkg/status"
	# Without privilege, dpkg cannot rename a folder into one that a layer has.
	mkdir -p "$ROOT"/usr/share/{doc,man}
	mount -n -t tmpfs -o mode=755 tmpfs "$ROOT/usr/src"
	share /dev
	share /proc
	share "$AGX_CACHE"
	pass_for_arm64

	# Nothing in here may reach the host's kernel. An attempt is recorded.
	for tool in insmod modprobe rmmod; do
		add_program "/usr/sbin/$tool" <<<"echo $tool \"\$@\" >>/run/module-commands; exit 1"
	done
}
