# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What the installation tests do to a scratch system, and what they expect of it.

VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"$/\1/p' "$CHECKOUT/dkms.conf")

fail() {
	echo "expected $*"
	return 1
}

# try STATUS COMMAND...: runs it inside, and keeps what it prints in "output". STATUS is a pattern.
try() {
	local status=0

	echo "\$ ${*:2}"
	output=$(inside "${@:2}" 2>&1) || status=$?
	echo "$output"
	[[ $status =~ ^($1)$ ]] || fail "the status $1, not $status"
}

succeeds() {
	try 0 "$@"
}

fails() {
	try '[1-9][0-9]*' "$@"
}

# says PATTERN
says() {
	grep -qE -- "$1" <<<"$output" || fail "'$1' in the output"
}

# says_first PATTERN: and nothing of a compiler follows.
says_first() {
	[[ ${output%%$'\n'*} =~ $1 ]] || fail "'$1' in the first line"
	[[ $output != *"CC [M]"* && $output != *error:* ]] || fail "no compiler to run"
}

# The checkout as it is now, committed or not, as a git repository in /src.
add_source() {
	mkdir "$ROOT/src"
	tar -c -C "$CHECKOUT" --exclude=./{.git,build} . | tar -x -C "$ROOT/src" --no-same-owner
	[[ ${1:-} != miniature ]] || shrink_source
	inside sh -ec 'cd /src; git init -q -b main; git add --all --force
		git -c user.name=test -c user.email=test@localhost commit -qm test'
}

# The driver takes minutes to build. For a test of packaging alone, an empty module will do.
shrink_source() {
	printf '%s\n' '#include <linux/module.h>' 'MODULE_LICENSE("GPL");' \
		'MODULE_DESCRIPTION("empty");' >"$ROOT/src/drm/empty.c"
	echo 'agx-y := drm/empty.o' >>"$ROOT/src/Kbuild"
	sed -i 's/^CFLAGS ?= .*/CFLAGS ?= -O0/' "$ROOT/src/tools/agxctl/Makefile"
	remove_pahole
}

# set_version FOLDER VERSION
set_version() {
	sed -i "s/^PACKAGE_VERSION=.*/PACKAGE_VERSION=\"$2\"/" "$ROOT$1/dkms.conf"
}

remove_pahole() {
	mv "$ROOT/usr/bin/pahole" "$ROOT/run/"
}

release_of() {
	sed -n 's/^#define UTS_RELEASE "\(.*\)"$/\1/p' "$1/include/generated/utsrelease.h"
}

# headers_of KIND: prints a folder of headers, which has the same name inside.
headers_of() {
	case $1 in
	old | 4k) realpath "$(cached unfit-headers)/$1" ;;
	clang-*) echo "$(cached clang-headers "${1#clang-}")/build" ;;
	*) realpath "$(kernel_folder "$1")" ;;
	esac
}

# forge_headers RELEASE [OPTION]: prints a folder with the stock configuration, less the option.
forge_headers() {
	local folder=/run/headers-$1

	mkdir -p "$ROOT$folder"/include/{config,generated}
	grep -v "^${2:-}=" "$(headers_of stock)/include/config/auto.conf" \
		>"$ROOT$folder/include/config/auto.conf"
	echo "#define UTS_RELEASE \"$1\"" >"$ROOT$folder/include/generated/utsrelease.h"
	echo "$folder"
}

# add_kernel RELEASE [HEADERS]: what its packages unpack. DKMS compresses as the kernel does.
add_kernel() {
	local modules=$ROOT/usr/lib/modules/$1

	mkdir -p "$modules/kernel"
	inside xz -0 <"$(cached apple-modules "$LINUX_SERIES")/apple-mailbox.ko" \
		>"$modules/kernel/apple-mailbox.ko.xz"
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	inside depmod "$1"
	[[ ! ${2:-} ]] || ln -sfn "$2" "$modules/build"
}

# add_debian_kernel KIND: sets "release".
add_debian_kernel() {
	local headers

	headers=$(headers_of "$1")
	release=$(release_of "$headers")
	add_kernel "$release" "$headers"
}

set_running() {
	echo "$1" >"$ROOT/run/release"
}

# configure_kernel RELEASE: what a kernel package runs next. The initramfs comes after DKMS.
configure_kernel() {
	add_program /etc/kernel/postinst.d/initramfs-tools <<<"echo made the initramfs"
	succeeds run-parts --exit-on-error --arg="$1" /etc/kernel/postinst.d
	says "made the initramfs"
	rm "$ROOT/etc/kernel/postinst.d/initramfs-tools"
}

module_of() {
	echo "$ROOT/usr/lib/modules/$1/updates/dkms/agx.ko.xz"
}

# is_installed RELEASE [VERSION]: the module is there, and was built for that kernel.
is_installed() {
	succeeds dkms status -k "$1"
	[[ $output == "agx/${2:-$VERSION}, $1, aarch64: installed" ]] || fail "just that version"
	succeeds modinfo -k "$1" -F vermagic agx
	[[ $output == "$1 "* ]] || fail "a module for $1"
}

# has_agxctl PREFIX [VERSION]
has_agxctl() {
	succeeds ls "$1"/{bin,share/bash-completion/completions}/agxctl
	compgen -G "$ROOT$1/share/man/man8/agxctl.8*" || fail "a manual page"
	succeeds agxctl --version
	says "^agxctl ${2:-$VERSION}$"
}

# built_cleanly RELEASE GCC|clang btf|no-btf
built_cleanly() {
	local log=$ROOT/var/lib/dkms/agx/$VERSION/$1/aarch64/log/make.log btf=no-btf

	grep -q 'LD \[M\] *agx.ko' "$log" || fail "a build in $log"
	! grep -iE -A3 'warning|RUSTC' "$log" || fail "no warning and no Rust"

	inside xz -dc <"$(module_of "$1")" >"$ROOT/run/agx.ko"
	succeeds readelf --string-dump=.comment /run/agx.ko
	says "$2"
	[[ $(inside readelf --sections /run/agx.ko) != *" .BTF "* ]] || btf=btf
	[[ $btf == "$3" ]] || fail "a module with $3"
}

# works_in_guest KERNEL RELEASE PREFIX: with the very module and agxctl that were installed.
# shellcheck disable=SC2016 # the guest's shell expands them
works_in_guest() {
	"$RIG/run" --kernel "$1" --module "$(module_of "$2")" --share "$ROOT$3/bin" -- sh -ec '
		test "$(uname -r)" = "$1"
		test "$(cat /sys/module/agx/version)" = "$2"
		./agxctl selftest
		agx-smoke
		test "$(modelctl get renders)" -gt 0' sh "$2" "$VERSION"
}

# What "agxctl enable" leaves where one competitor is a module and another is built in.
enable_driver() {
	mkdir -p "$ROOT/etc/default/grub.d"
	cat >"$ROOT/etc/modprobe.d/agxctl.conf" <<-'FILE'
		# Written by agxctl, format 1
		# 'agxctl disable' removes this file. Put your own options in agx.conf.
		# mode: always
		# initcall: stand_in_driver_init
		# command line: grub.d
		options agx force_probe=1
		blacklist stand_in
	FILE
	cat >"$ROOT/etc/default/grub.d/agxctl.cfg" <<-'FILE'
		# Written by agxctl, format 1
		GRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX initcall_blacklist=stand_in_driver_init"
	FILE
	add_program /run/update-grub <<<'cat /etc/default/grub.d/* >/run/grub.cfg 2>/dev/null; true'
	ln -s /run/update-grub "$ROOT/usr/sbin/"
	inside update-grub
}

is_enabled() {
	[[ -e $ROOT/etc/modprobe.d/agxctl.conf ]] || fail "agxctl.conf to stay"
	grep initcall_blacklist "$ROOT/run/grub.cfg" || fail "the command line to stay"
}

is_disabled() {
	! grep initcall_blacklist "$ROOT/run/grub.cfg" || fail "the earlier command line"
	rm "$ROOT/usr/sbin/update-grub"
}

# Folders that others would share do not count, nor DKMS's signing key, nor depmod's rewriting.
list_files() (
	cd "$ROOT" || exit
	find boot etc usr var/lib/dkms \( -type d -path '*agx*' -printf '%p\n' \) -o \
		\( ! -type d ! -name 'mok.*' ! -name 'modules.*' -printf '%p %s %T@\n' \) | sort
	grep -rl agx usr/lib/modules | sort || true
)

remember_files() {
	list_files >"$ROOT/run/files"
}

# files_are_as_before [PATTERN]: but for those that match.
files_are_as_before() {
	diff <(grep -v "${1:-^$}" "$ROOT/run/files") <(list_files | grep -v "${1:-^$}") ||
		fail "the same files as before"
}

# Nothing that decides which driver gets the GPU has changed.
configuration_is_as_before() {
	files_are_as_before '^\(usr\|var\)/'
}
