# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# agxctl doctor on broken systems. The module is not loaded.

case_doctor_driver_not_enabled() {
	cover /etc
	diagnoses warning driver "not enabled" "agxctl enable"
	ctl 0 enable
	diagnoses warning driver "was not started in this boot"
}

case_doctor_after_probe_only() {
	modprobe agx probe_only=1
	diagnoses warning driver "no register was touched" probe_only=1
	rmmod agx
}

case_doctor_accepts_the_machine() {
	diagnoses ok chip "$CHIP in"
	diagnoses ok firmware "$BUILD"
	diagnoses ok boot-loader
}

case_doctor_other_chips() {
	cover "$NODE/compatible"
	printf 'apple,agx-t8112\0apple,agx-g14g\0' >"$NODE/compatible"
	diagnoses failed chip "M1 or M2" "Asahi Linux's own driver"
	printf 'apple,agx-g16s\0' >"$NODE/compatible"
	diagnoses failed chip "M4 Pro is not supported" "software renderer"
	printf 'apple,agx-g16c\0apple,agx-t6041\0' >"$NODE/compatible"
	diagnoses failed chip "M4 Max is not supported"
	printf 'apple,agx-t8142\0apple,agx-g17g\0' >"$NODE/compatible"
	diagnoses failed chip "M5 is not supported"
	printf 'apple,agx-\033[2J\0' >"$NODE/compatible"
	diagnoses failed chip "apple,agx-?[2J is not supported"
	diagnoses skipped boot-loader
}

case_doctor_tree_without_a_gpu() {
	hide "$TREE"
	diagnoses failed chip "not a Mac"
	printf 'apple,%s\0apple,arm-platform\0' "$AGX_SOC" >"$TREE/compatible"
	diagnoses failed chip "$CHIP, but the device tree has no GPU" "$LOADER"
}

case_doctor_other_firmware() {
	cover "$NODE"
	printf 'mBoot-20000.1.1\0' >"$NODE/apple,firmware-build"
	diagnoses failed firmware mBoot-20000.1.1 "$BUILD" "macOS 26.6.2"
	rm "$NODE/apple,firmware-build"
	diagnoses failed firmware "apple,firmware-build is missing"
}

# Each flaw is looked for before those that were made before it.
case_doctor_incomplete_node() {
	cover "$NODE"
	truncate --size=-4 "$NODE/$LADDER"
	diagnoses failed boot-loader "$LADDER"
	head -c 4 "$NODE/memory-region" >first
	cat first first first first first first >"$NODE/memory-region"
	diagnoses failed boot-loader overlap
	cp first "$NODE/memory-region"
	diagnoses failed boot-loader "is missing or disabled"
	printf 'asc\0' >"$NODE/reg-names"
	diagnoses failed boot-loader 'no "sgx"'
	printf 'disabled\0' >"$NODE/status"
	diagnoses failed boot-loader "left the GPU's node disabled" "$LOADER"
}

# For the A18 Pro only.
case_second_coprocessor_is_needed() {
	cover "$NODE"
	printf '\0\0\1\0\0\0\0\0' >"$NODE/apple,sgx-gfx1-data-size"
	diagnoses failed boot-loader "gfx1-data-size is 0x10000" firmware-secondary
	truncate --size=-10 "$NODE/memory-region-names"
	diagnoses failed boot-loader '"firmware-secondary" is missing'
	truncate --size=4 "$NODE/mboxes"
	diagnoses failed boot-loader "has no secondary mailbox"
	diagnoses skipped suppliers
	printf 'primary\0' >"$NODE/mbox-names"
	diagnoses failed boot-loader 'mboxes has no "secondary"'
	printf 'sgx\0asc\0' >"$NODE/reg-names"
	diagnoses failed boot-loader 'reg has no "asc-secondary"' "$LOADER"
}

case_doctor_mailbox_without_a_driver() {
	local driver=/sys/bus/platform/drivers/apple-mailbox i
	local devices=("$driver"/[0-9]*)

	for i in "${!MAILBOXES[@]}"; do
		echo "${devices[i]##*/}" >"$driver/unbind"
		diagnoses failed suppliers "${MAILBOXES[i]} has no driver" apple-mailbox
		echo "${devices[i]##*/}" >"$driver/bind"
	done
	diagnoses ok suppliers
}

case_doctor_kernel_version() {
	local file=/proc/sys/kernel/osrelease

	cover "$file"
	echo 6.19.4-asahi >"$file"
	diagnoses failed kernel "6.19.4-asahi is too old"
	echo 7.2.0-rc1 >"$file"
	diagnoses ok kernel
	echo 7.10.1 >"$file"
	diagnoses warning kernel newer
}

case_doctor_kernel_options() {
	local needed option

	cover "$MODULES"
	needed=$(sed -n 's/^BUILD_EXCLUSIVE_CONFIG="\(.*\)"/\1/p' /share/dkms.conf)
	contains "$needed" CONFIG_ARM64_16K_PAGES
	for option in $needed; do
		sed "s/^$option=.*/# $option is not set/" /share/stock.config >"$MODULES/config"
		diagnoses failed options "lacks $option"$'\n'
	done
}

case_doctor_module_was_not_built() {
	hide "$MODULES"
	diagnoses failed headers "no kernel headers"
	mock apt-get true
	diagnoses failed headers "apt-get install linux-headers-$RELEASE"
	diagnoses failed module "not installed for Linux $RELEASE" "dkms autoinstall"

	diagnoses failed dkms "DKMS is not installed"
	mock dkms true
	diagnoses failed dkms "not registered"
	mock dkms "echo 'agx/0.1, 7.2.1, aarch64: installed'; echo 'agx/0.1, $RELEASE, aarch64: built'"
	diagnoses failed dkms "has not installed agx for Linux $RELEASE" make.log
}

case_doctor_mesa() {
	local folder=/opt/fork/lib

	diagnoses warning mesa "upstream Mesa" docs/mesa.md
	mkdir -p /opt/fork
	hide /opt/fork
	mkdir -p "$folder"
	printf '\177ELF\0Apple9 shader entries\0' >"$folder/libgallium-26.3.0.so"
	diagnoses warning mesa "installed but not in use" LD_LIBRARY_PATH
	LD_LIBRARY_PATH=$folder diagnoses ok mesa "$folder/libgallium-26.3.0.so"

	cover /etc
	mkdir -p /etc/ld.so.conf.d
	echo "$folder" >/etc/ld.so.conf.d/00-fork.conf
	diagnoses ok mesa "$folder/libgallium-26.3.0.so"
}
