# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# agxctl with a driver that has started the GPU, or has failed to.

case_device_passes_doctor() {
	ctl 0 doctor
	says "agx drives the GPU" "0 failed"

	# What the rig's guest lacks of an installed system.
	cover "$MODULES"
	mkdir "$MODULES/build" fork
	touch "$MODULES/build/Makefile"
	cp /share/stock.config "$MODULES/config"
	mock dkms "echo 'agx/0.1, $RELEASE, aarch64: installed'"
	echo Apple9 >fork/libvulkan_asahi.so
	LD_LIBRARY_PATH=/tmp/fork ctl_json 0 \
		'.ok and (.checks | length == 13 and all(.status == "ok"))' doctor
}

case_device_passes_selftest() {
	ctl_json 0 '.ok and [.checks[] | select(.status == "ok").name] ==
		["device", "memory", "binds", "clock", "compute", "timestamps", "sync"]' selftest
	expect_count computes -eq 10
}

case_device_is_shown_with_its_clients() {
	local client

	exec {client}<>/dev/dri/renderD128
	ctl 0 info
	says "$CHIP" "$BUILD" running force_probe " $BASHPID "
	ctl_json 0 ".gpu.chip_id == \"$CHIP_ID\" and .gpu.cores == $CORES
		and .parameters.force_probe == \"Y\"
		and (.clients | length == 1 and .[0].command == \"run\")" info
	exec {client}>&-
	ctl_json 0 '.clients == []' info
}

case_device_is_closed_to_others() {
	as_nobody
	ctl 3 selftest
	says "Permission denied"
	diagnoses warning driver "Permission denied" render
}

case_device_report_has_no_serial_numbers() {
	local secrets=(C02XK1ZZJG5H 4C530001230512 a4:83:e7:12:34:56 0f8e2a6c-1b3d-4e5f-8a9b-0c1d2e3f4a5b)
	local secret

	cover "$NODE"
	printf '%s\0' "${secrets[0]}" >"$NODE/serial-number"
	printf '000000000001\0' >"$NODE/other-serial"
	printf '%s\n' "board ${secrets[0]} at 0x000000000001" "usb 1-1: SerialNumber: ${secrets[1]}" \
		"wlan0: ${secrets[2]} mounted ${secrets[3]}" >/dev/kmsg

	ctl_json 0 '.file == "a.tar.gz" and (.members | index("kernel.log"))' report a.tar.gz
	same "$(stat -c %a a.tar.gz)" 600
	tar xf a.tar.gz
	tar xOf a.tar.gz >everything
	for secret in "${secrets[@]}"; do
		same "$(grep -aF "$secret" everything)" ""
	done
	contains "$(<agx-report/kernel.log)" "board XXXXXXXXXXXX at 0x000000000001"
	contains "$(<agx-report/doctor.txt)" "agx drives the GPU"
	contains "$(cat agx-report/sys/kernel/debug/dri/*/stats)" "state: running"
	contains "$(tar tf a.tar.gz)" /validator
	diff -r --exclude='*serial*' "$NODE" "agx-report/device-tree${NODE#"$TREE"}"
	same "$(find /tmp -maxdepth 1 -name 'agxctl.*')" ""
}

case_device_report_overwrites_nothing() {
	echo precious >taken
	ctl 3 report taken
	says "File exists"
	same "$(<taken)" precious
}

case_crash_is_told() {
	modelctl set trigger=crash
	timeout 60 bash -c 'until compgen -G "/sys/class/devcoredump/devcd*"; do sleep 0.1; done'

	diagnoses failed driver "the firmware crashed" "agxctl report"
	ctl_json 1 '.gpu.state == "failed" and .gpu.failure == "the firmware crashed"' info
	ctl 1 selftest
	says "the firmware crashed" "6 skipped"

	ctl 0 report crash.tar.gz
	tar xOf crash.tar.gz agx-report/coredump | cmp - /sys/class/devcoredump/devcd*[0-9]/data
}

case_selftest_sees_a_failed_job() {
	modprobe agx force_probe=1
	modelctl set inject=crash inject_skip=1
	ctl 1 selftest
	says "failed   timestamps   the job failed" "5 ok" "1 skipped"
}

case_silent_firmware_is_told() {
	modprobe agx force_probe=1
	diagnoses failed driver "could not start the GPU" "RTKit handshake" docs/hardware.md
	ctl 3 selftest
	ctl 0 report silent.tar.gz
	contains "$(tar xOf silent.tar.gz agx-report/kernel.log)" "RTKit handshake"
}

# The subject of probe's complaint: a property, or else a memory region.
case_broken_tree_is_told_as_by_probe() {
	local subject

	ctl 1 doctor firmware boot-loader
	modprobe agx force_probe=1
	subject=$(dmesg --notime | grep '^agx ' | grep -oE 'mBoot-[0-9.]+|apple,[mnrs][a-z0-9-]+|"[a-z2]+"')
	says "${subject%%$'\n'*}"
	diagnoses failed driver "has not taken the GPU" "${subject%%$'\n'*}"
}

case_other_chip_is_named_as_by_probe() {
	local message

	diagnoses failed chip "the base M4 and the A18 Pro"
	message=$(grep -oE 'M[45]( Max)? is not supported' < <(agxctl doctor chip))
	modprobe agx force_probe=1
	contains "$(dmesg)" "the $message; this driver is for the base M4 and the A18 Pro"
	same "$(driver_of_the_gpu)" none
	expect_count register_writes -eq 0
}

case_odd_tree_passes_as_with_probe() {
	ctl 0 doctor chip firmware boot-loader
	says "3 ok"
	modprobe agx probe_only=1
	contains "$(dmesg)" "device tree is supported"
}
