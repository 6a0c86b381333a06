# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034 # the cases use these variables
#
# Makes the guest into the system that a case needs.

TREE=/sys/firmware/devicetree/base
NODE=$(echo "$TREE"/soc/gpu@*)
DEVICE=$(echo /sys/bus/platform/devices/*.gpu)
RELEASE=$(</proc/sys/kernel/osrelease)
MODULES=/lib/modules/$RELEASE
CONFIG=/etc/modprobe.d/agxctl.conf
UNIT=/etc/systemd/system/agx-once.service
GRUB_FILE=/etc/default/grub.d/agxctl.cfg
FIXTURES=/share/fixtures/format-1

case $AGX_SOC in
t8132)
	CHIP="Apple M4" CHIP_ID=0x8132 CORES=10 BUILD=mBoot-18000.161.10
	LADDER=apple,m4-core-voltage MAILBOXES=(mailbox)
	LOADER="Gravity Linux's boot loader"
	;;
t8140)
	CHIP="Apple A18 Pro" CHIP_ID=0x8140 CORES=5 BUILD=mBoot-18000.161.9
	LADDER=apple,sgx-perf-states-sram MAILBOXES=("primary mailbox" "secondary mailbox")
	LOADER="no published boot loader"
	;;
esac

covered=()

# stand_over PATH SOURCE: until the case ends.
stand_over() {
	mount --bind "$2" "$1"
	covered=("$1" "${covered[@]}")
	trap 'umount --lazy "${covered[@]}"' EXIT
}

# cover PATH...: lets the case change a copy of each.
cover() {
	local path copy

	for path; do
		copy=/tmp/copy.$SRANDOM
		cp -a "$path" "$copy"
		stand_over "$path" "$copy"
	done
}

hide() {
	stand_over "$1" "$(mktemp -d)"
}

# mock PROGRAM SCRIPT: until the case ends.
mock() {
	local folder=/tmp/mocks.$BASHPID

	mkdir -p "$folder"
	printf '#!/bin/sh\n%s\n' "$2" >"$folder/$1"
	chmod +x "$folder/$1"
	PATH=$folder:$PATH
}

# Like Debian's, it runs the files of the folder. The next boot gets the words in FILE.
mock_grub() {
	mkdir -p "${GRUB_FILE%/*}"
	mock update-grub "for file in ${GRUB_FILE%/*}/*.cfg; do [ ! -e \$file ] || . \$file; done
		echo \$GRUB_CMDLINE_LINUX >$1"
}

# ctl_json STATUS FILTER ARGUMENT...: the host applies the jq filter.
ctl_json() {
	local name=/share/json/$SRANDOM status=0

	echo "$2" >"$name.jq"
	agxctl --json "${@:3}" >"$name.json" || status=$?
	same "$status" "$1"
}

as_nobody() {
	mock agxctl 'exec setpriv --reuid=65534 --regid=65534 --clear-groups /opt/agx/bin/agxctl "$@"'
}

# Every file and link in /etc, with its contents.
etc_digest() {
	find /etc -type l -print -o -type f -exec md5sum {} + | sort
}

driver_of_the_gpu() {
	if [[ -e $DEVICE/driver ]]; then
		basename "$(readlink "$DEVICE/driver")"
	else
		echo none
	fi
}
