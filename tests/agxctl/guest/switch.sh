# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Switching between the stand-in driver and agx. Each case goes on from the boot before.

keep_etc() {
	tar -C / -cf /share/etc.tar etc
}

# What udev does for the GPU as the system starts.
start_up() {
	[[ ! -e /share/etc.tar ]] || tar -C / -xmf /share/etc.tar
	modprobe --use-blacklist "$(<"$DEVICE/modalias")"
}

start_up_with_the_module() {
	cp /share/stand_in.ko "$MODULES"
	depmod
	start_up
}

# expect_held DESCRIPTION
expect_held() {
	same "$(driver_of_the_gpu)" stand-in
	rmmod agx
	modprobe agx force_probe=1
	same "$(driver_of_the_gpu)" stand-in
	expect_count register_writes -eq 0

	diagnoses failed competitor "held by $1" "agxctl enable"
	etc_digest >/share/etc.before
}

expect_agx() {
	same "$(driver_of_the_gpu)" agx
	diagnoses ok competitor
	ctl 0 selftest
}

case_module_holds_the_gpu() {
	start_up_with_the_module
	expect_held "the module stand_in"
	ctl 0 enable
	says "the module stand_in"
	same "$(driver_of_the_gpu)" stand-in
	keep_etc
}

case_built_in_holds_the_gpu() {
	start_up
	expect_held "stand_in, which is built into the kernel"
	mock_grub /share/cmdline
	ctl_json 0 '.competing_built_in == ["stand_in"] and .competing_modules == []' enable
	same "$(</share/cmdline)" initcall_blacklist=stand_in_init
	keep_etc
}

# The model's firmware is as the stand-in would have left it, had it started it.
case_used_firmware_is_refused() {
	rmmod agx
	echo "${DEVICE##*/}" >"$DEVICE/driver/unbind"
	modprobe agx force_probe=1
	same "$(driver_of_the_gpu)" none
	same "$(modelctl get register_writes)" 0
	diagnoses failed driver "already been started" reboot
}

case_module_is_kept_out() {
	start_up_with_the_module
	expect "the stand-in not to be loaded" test ! -e /sys/module/stand_in
	expect_agx
}

case_built_in_is_kept_out() {
	start_up
	expect_agx

	# The stand-in shows nowhere now, and must stay out all the same.
	mock_grub /share/cmdline
	ctl 0 enable
	same "$(</share/cmdline)" initcall_blacklist=stand_in_init
}

case_disable_leaves_the_driver_running() {
	mock_grub /share/cmdline
	ctl 0 disable
	same "$(etc_digest)" "$(</share/etc.before)"
	same "$(</share/cmdline)" ""
	expect_agx
	keep_etc
}

case_module_is_back() {
	start_up_with_the_module
	same "$(driver_of_the_gpu)" stand-in
}

case_once_lasts_for_one_boot() {
	mkdir -p /run/systemd/system
	ctl 0 enable --once
	says "next boot only" "hold the power button"

	# Neither has touched the GPU, so this is as good as a reboot.
	rmmod agx stand_in
	start_up
	same "$(driver_of_the_gpu)" none

	sed -n 's/^ExecStart=//p' "${UNIT%/*}"/multi-user.target.wants/* | sh
	expect_agx
	same "$(etc_digest)" "$(</share/etc.before)"
}

case_way_back_keeps_agx_out() {
	ctl 0 enable
	start_up || true
	same "$(driver_of_the_gpu)" none
	diagnoses warning driver "command line keeps agx out"
	ctl 0 disable
}
