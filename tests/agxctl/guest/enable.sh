# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016 # the mocks expand their own variables
#
# What agxctl enable, disable and boot do to files and to other tools. The module is not loaded.

WORD=initcall_blacklist=__rival_init
# The kernel gives a driver both. The second is for a node with more compatible strings.
ALIASES=("of:N*T*Capple,agx-$AGX_SOC" "of:N*T*Capple,agx-${AGX_SOC}C*")

# As the kernel lists a built-in driver that is written in Rust.
add_built_in_rival() {
	cover "$MODULES"
	printf 'rival.%s\0' license=GPL "${ALIASES[@]/#/alias=}" \
		>"$MODULES/modules.builtin.modinfo"
	printf '0000000000000000 T %s\n' start_kernel __rival_init >symbols
	stand_over /proc/kallsyms symbols
}

add_rival_module() {
	printf 'alias %s other-gpu\n' "${ALIASES[@]}" >>"$MODULES/modules.alias"
}

# mock_grubby ARGUMENTS-OF-THE-ENTRIES
mock_grubby() {
	: >calls
	mock grubby "if [ \$1 = --info=ALL ]; then echo 'args=\"$1\"'; else echo \$* >>/tmp/calls; fi"
}

case_enable_and_disable_leave_no_trace() {
	local before

	cover /etc
	echo "options agx idle_power_off=0" >/etc/modprobe.d/agx.conf
	before=$(etc_digest)
	ctl 0 disable

	ctl 0 enable
	says "from the next boot on" module_blacklist=agx
	ctl_json 0 '.mode == "always" and .steps == [] and .way_back == "module_blacklist=agx"' enable
	contains "$(modprobe --show-depends agx)" force_probe=1
	expect "nothing to be loaded" test ! -e /sys/module/agx

	ctl_json 0 '.mode == "disabled" and .kernel_word == null' disable
	same "$(etc_digest)" "$before"
}

case_enable_refuses_an_unfit_machine() {
	cover /etc "$NODE"
	printf 'mBoot-20000.1.1\0' >"$NODE/apple,firmware-build"
	ctl 3 enable
	says "nothing was changed" mBoot-20000.1.1
	hide "$TREE"
	ctl_json 3 '.error | contains("not a Mac")' enable --once
	same "$(find /etc -name '*agx*')" ""
}

case_enable_refuses_a_node_without_suppliers() {
	cover /etc "$NODE"
	rm "$NODE/mboxes"
	ctl 3 enable
	says "nothing was changed"
	rm "$NODE/power-domains"
	ctl 3 enable
	says "no power domain"
}

case_enable_needs_root() {
	cover /etc
	as_nobody
	ctl 3 enable
	says "run agxctl as root"
}

case_enable_on_a_full_disk_changes_nothing() {
	local before

	cover /etc
	mount -t tmpfs -o size=16k tmpfs /etc/modprobe.d
	cp "$FIXTURES/once/agxctl.conf" "$CONFIG"
	before=$(etc_digest)
	ctl 3 enable
	says "No space left"
	same "$(etc_digest)" "$before"
}

case_enable_tells_what_it_did_before_a_failed_write() {
	cover /etc
	mock_grub words
	mount -t tmpfs -o size=16k tmpfs /etc/modprobe.d
	cp "$FIXTURES/always/agxctl.conf" "$CONFIG"
	cp "$FIXTURES/always/agxctl.cfg" "$GRUB_FILE"
	ctl 3 enable --once
	says "Wrote $UNIT" "Took $WORD off" "No space left" "half made"

	mock update-grub false
	ctl 3 enable
	says "1. Run 'update-grub'"
	ctl_json 3 '(.error | contains("No space left")) and .done == [] and (.steps | length) == 1' \
		enable
}

case_enable_keeps_what_the_user_wrote() {
	cover /etc
	echo "options agx force_probe=1" >"$CONFIG"
	ctl 4 enable
	says "not written by agxctl"
	ctl 1 disable
	says "$CONFIG also enables agx"
	same "$(<"$CONFIG")" "options agx force_probe=1"

	rm "$CONFIG"
	ctl 0 enable
	echo "options agx conservative=1" >>"$CONFIG"
	ctl 0 disable
	says "$CONFIG.saved-1"
	contains "$(<"$CONFIG.saved-1")" conservative=1
	expect "no configuration" test ! -e "$CONFIG"
}

case_enable_tells_of_blacklist_lines_that_it_cannot_judge() {
	cover /etc
	ctl 0 enable
	echo "blacklist mine" >>"$CONFIG"
	ctl 0 disable
	says "'blacklist mine' no longer applies"

	sed '1i # A note.' "$FIXTURES/once/agxctl.conf" >"$CONFIG"
	ctl 1 disable
	says "$CONFIG may keep another driver out"
}

case_enable_leaves_the_users_word_to_the_user() {
	cover /etc
	add_built_in_rival
	mock_grub words
	mock update-grub false
	ctl 1 enable

	mock_grub words
	echo "quiet $WORD" >booted
	stand_over /proc/cmdline booted
	ctl 0 enable
	expect "no file for GRUB" test ! -e "$GRUB_FILE"
	ctl 1 disable
	says "1. Take $WORD off"
}

case_enable_is_undone_but_for_update_grub() {
	cover /etc
	add_built_in_rival
	mock_grub words
	ctl 0 enable
	mock update-grub false
	ctl 1 disable
	says "1. Run 'update-grub'"
}

case_enable_leaves_a_later_format_alone() {
	local before

	cover /etc
	sed '1s/format 1/format 2/' "$FIXTURES/always/agxctl.conf" >"$CONFIG"
	before=$(etc_digest)
	ctl 4 enable
	says "newer agxctl"
	ctl 4 disable
	same "$(etc_digest)" "$before"
}

case_enable_writes_format_1() {
	cover /etc
	add_built_in_rival
	add_rival_module
	mock_grub words
	ctl 0 enable
	says "rival, which is built into the kernel" "the module other_gpu"
	same "$(<words)" "$WORD"
	diff "$CONFIG" "$FIXTURES/always/agxctl.conf"
	diff "$GRUB_FILE" "$FIXTURES/always/agxctl.cfg"

	ctl 1 enable --once
	says "At the next boot, press e in the boot menu and add $WORD"
	same "$(<words)" ""
	diff "$CONFIG" "$FIXTURES/once/agxctl.conf"
	diff "$UNIT" "$FIXTURES/once/agx-once.service"
}

case_enable_of_format_1_is_undone() {
	local before

	cover /etc
	before=$(etc_digest)
	mock_grub words
	cp "$FIXTURES/always/agxctl.conf" "$CONFIG"
	cp "$FIXTURES/always/agxctl.cfg" "$GRUB_FILE"
	ctl 0 disable
	says "Took $WORD off"
	same "$(etc_digest)" "$before"

	mkdir -p "${UNIT%/*}/multi-user.target.wants"
	cp "$FIXTURES/once/agxctl.conf" "$CONFIG"
	cp "$FIXTURES/once/agx-once.service" "$UNIT"
	ln -s "$UNIT" "${UNIT%/*}/multi-user.target.wants/"
	ctl 0 disable
	same "$(etc_digest)" "$before"
}

case_enable_is_undone_without_its_record() {
	cover /etc
	mock_grub words
	cp "$FIXTURES/always/agxctl.cfg" "$GRUB_FILE"
	update-grub
	ctl 0 disable
	same "$(<words)" ""
}

case_enable_uses_grubby() {
	cover /etc
	add_built_in_rival
	mock_grubby quiet
	ctl 0 enable
	ctl 0 disable
	same "$(xargs <calls)" "--update-kernel=ALL --args=$WORD --update-kernel=ALL --remove-args=$WORD"

	# grubby would replace the user's own word.
	mock_grubby initcall_blacklist=own
	ctl 1 enable
	says "1. Put $WORD on the kernel's command line"
	ctl 1 disable
	says "1. Take $WORD off"
	same "$(<calls)" ""
}

case_enable_with_grubby_is_told_without_its_record() {
	cover /etc
	mock_grubby "quiet $WORD"
	ctl 1 disable
	says "1. If $WORD is there" "'grubby --update-kernel=ALL --remove-args=$WORD'"
	same "$(<calls)" ""

	mock_grubby quiet
	ctl 0 disable
}

case_enable_prints_what_it_could_not_do() {
	cover /etc
	add_built_in_rival
	mock_grub words
	mock update-grub false
	ctl_json 1 ".competing_built_in == [\"rival\"] and (.steps[0] | contains(\"Put $WORD\"))" enable
	expect "no file for GRUB" test ! -e "$GRUB_FILE"
	ctl 1 disable

	# The kernel would skip both functions of that name.
	echo '0000000000000000 t __rival_init' >>symbols
	ctl 1 enable
	says "The function that starts rival is unknown"
}

case_enable_looks_into_the_initramfs() {
	cover /etc "$MODULES"
	add_rival_module
	mock dracut 'touch /tmp/rebuilt'
	mock lsinitrd 'echo usr/lib/modules/7.3/kernel/nvme.ko.xz'
	ctl 0 enable
	mock lsinitrd 'echo usr/lib/modules/7.3/kernel/other-gpu.ko.xz'
	ctl 1 enable
	says "holds other_gpu: run 'dracut --force --regenerate-all'"
	expect "no rebuild" test ! -e /tmp/rebuilt
}

case_enable_once_is_gone_before_the_module_loads() {
	local before

	cover /etc
	hide /run
	before=$(etc_digest)
	ctl 1 enable --once
	says "There is no systemd"

	mock modprobe 'find /etc -name "*agx*" >/tmp/left; exit 1'
	ctl 1 boot
	says "did not start"
	expect "modprobe to have run and found no file" test -e left -a ! -s left
	same "$(etc_digest)" "$before"
	ctl_json 0 '. == {started: false}' boot
}

case_enable_once_tells_of_edits_that_it_drops() {
	cover /etc
	hide /run
	ctl 1 enable --once
	echo "options agx conservative=1" >>"$CONFIG"
	mock modprobe false
	ctl 1 boot
	says "$CONFIG.saved-1"
}
