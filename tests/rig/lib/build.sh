# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Builds the checkout's own parts into build/, for the rig.

BUILD=$CHECKOUT/build

# The checkout under a name that make and Kbuild can take, inside the build environment.
SOURCE=$CHECKOUT
[[ $SOURCE =~ $PLAIN_PATH ]] || SOURCE=/usr/src/agx

# kernel_folder stock|debug|SERIES: prints what Kbuild calls KDIR.
kernel_folder() {
	local step

	case $1 in
	stock) step=$(cached linux-headers "$LINUX_SERIES") ;;
	debug) step=$(cached linux-debug) ;;
	[0-9]*.[0-9]*) step=$(cached linux-headers "$1") ;;
	*) die "unknown kernel '$1': use stock, debug or a series such as 7.2" ;;
	esac
	echo "$step/build"
}

# series_of stock|SERIES
series_of() {
	echo "${1/#stock/$LINUX_SERIES}"
}

# kbuild KERNEL OUTPUT [TARGET OR VARIABLE]...: cross-compiles the driver into build/OUTPUT.
kbuild() {
	local kdir apple=

	kdir=$(kernel_folder "$1")
	# Debian's kernels have no RTKit of their own.
	[[ $1 == debug ]] || apple=$(cached apple-modules "$(series_of "$1")")/Module.symvers

	mkdir -p "$BUILD/$2"
	"$RIG/env" make --no-print-directory -j "$(nproc)" -C "$kdir" M="$SOURCE" \
		MO="$SOURCE/build/$2" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- W=1 \
		KBUILD_EXTRA_SYMBOLS="$apple" CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS="$QUICK_GCC" \
		"${@:3}"
}

# make_tests model|guest OUTPUT [TARGET OR VARIABLE]...
make_tests() {
	local cc=gcc

	[[ $1 == model ]] || cc=aarch64-linux-gnu-gcc
	mkdir -p "$BUILD/$2"
	"$RIG/env" make --no-print-directory -j "$(nproc)" -C "$SOURCE/tests/$1" \
		O="$SOURCE/build/$2" CC="$cc" "${@:3}"
}

# make_agxctl OUTPUT [TARGET OR VARIABLE]...: builds for the guest, unless CC says otherwise.
make_agxctl() {
	mkdir -p "$BUILD/$1"
	"$RIG/env" make --no-print-directory -j "$(nproc)" -C "$SOURCE/tools/agxctl" \
		O="$SOURCE/build/$1" CC=aarch64-linux-gnu-gcc CPPFLAGS=-Werror "${@:2}"
}

# make_host_agxctl: brings build/host-agxctl/agxctl up to date. Run it with $RIG/env.
make_host_agxctl() {
	local libraries

	libraries=$(echo "$(cached host-libdrm)"/usr/lib/*-linux-gnu)
	lock_build
	update host-agxctl "$(fingerprint tools/agxctl fw dkms.conf)" make_agxctl host-agxctl \
		CC=gcc LDFLAGS="-L$libraries -Wl,-rpath,$libraries"
	unlock_build
}

# lock_build: keeps other processes out of build/ until this shell ends or calls unlock_build.
lock_build() {
	mkdir -p "$BUILD"
	exec 8>"$BUILD/.lock"
	flock --wait 10 8 && return
	say "waiting for another process to finish with build/"
	flock 8
}

unlock_build() {
	exec 8>&-
}

# fingerprint FOLDER...: changes when a file in one of the checkout's folders does.
fingerprint() {
	(cd "$CHECKOUT" && find "$@" -type f -printf '%p %s %T@\n') | sha256sum
}

# update OUTPUT FINGERPRINT COMMAND...: runs COMMAND, quietly, unless build/OUTPUT is up to date.
# Asking make would cost more than a second on every boot.
update() {
	local stamp=$BUILD/$1/.fingerprint log=$BUILD/$1.log

	[[ -e $stamp && $(<"$stamp") == "$2" ]] && return
	say "building build/$1"
	rm -f "$stamp"
	if ! "${@:3}" &>"$log"; then
		cat "$log" >&2
		die "building build/$1 failed"
	fi
	grep -A4 -E ': warning:|^WARNING:' "$log" >&2 || true
	echo "$2" >"$stamp"
}

# update_driver KERNEL|gcov: the latter is for the debug kernel, and counts instead of checking.
update_driver() {
	local kernel=$1 options=() kdir

	if [[ $1 == gcov ]]; then
		kernel=debug
		# gcov derives most counts from others, so a lost update makes an idle line look run.
		options=(GCOV_PROFILE=y KASAN_SANITIZE=n UBSAN_SANITIZE=n
			KCFLAGS="$QUICK_GCC -fprofile-update=atomic -mno-outline-atomics")
	fi
	kdir=$(kernel_folder "$kernel")
	update "$1" "$kdir $(fingerprint . \( -path ./build -o -path ./tests -o -path ./docs \
		-o -path ./tools -o -name '.?*' \) -prune -o)" kbuild "$kernel" "$1" "${options[@]}"
}

# Brings the model, the guest tests and agxctl up to date.
update_programs() {
	update model "$(fingerprint tests/model)" make_tests model model
	update guest "$(fingerprint tests/guest tests/model/model.h)" make_tests guest guest \
		GBM_INCLUDE="$(cached gbm-header)/usr/include"
	update guest-agxctl "$(fingerprint tools/agxctl fw dkms.conf)" make_agxctl guest-agxctl
}
