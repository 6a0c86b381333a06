# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with run
#
# Assembles and boots the machine that run's options describe, in the current folder.

KERNEL_ARGUMENTS=(
	console=ttyAMA0 loglevel=5 printk.devkmsg=on nokaslr
	panic=-1 oops=panic hung_task_panic=1
	# The host may be busy: only a long silence counts as a hang.
	nosoftlockup rcupdate.rcu_cpu_stall_timeout=120
	# Work that only takes time here.
	mitigations=off lsm=capability cryptomgr.notests
	initcall_blacklist=load_system_certificate_list
)

# qemu_command [ARGUMENT]...: sets the array qemu to a command line for the bare machine.
qemu_command() {
	local cpu=(-cpu "max,pauth=off,sve=off,sme=off")

	# That processor would copy or clear any amount of memory in three instructions.
	[[ ! $icount ]] || cpu=(-cpu "neoverse-n2,pauth=off,sve=off" -icount "shift=0,sleep=off")

	qemu=("$RIG_QEMU" -nodefaults -display none -no-reboot -m "$ram" -smp "$cpus"
		-machine "virt,gic-version=3,its=off,highmem-mmio=off,acpi=off" "${cpu[@]}" "$@")
}

# Removes the devices that the guest has no use for, since probing them takes time.
trim_device_tree() {
	local slot

	echo "/ {"
	# The GPU would inherit this, and the kernel would skip cache maintenance that a Mac needs.
	echo "/delete-property/ dma-coherent;"
	printf '/delete-node/ %s;\n' flash@0 gpio-keys pcie@10000000 pl061@9030000
	# QEMU fills its 32 virtio slots from the last.
	for slot in {0..27}; do
		printf '/delete-node/ virtio_mmio@%x;\n' $((0xa000000 + slot * 0x200))
	done
	echo "};"
}

make_device_tree() {
	qemu_command -machine dumpdtb=virt.dtb
	"${qemu[@]}" 2>qemu.log || die "QEMU does not start: $(<qemu.log)"
	"$BUILD/model/model-dts" "soc=$soc" "${model_options[@]}" >model.dts ||
		die "the model refused its options"
	{ dtc -q -I dtb -O dts virt.dtb && trim_device_tree && cat model.dts; } |
		dtc -q -I dts -O dtb -o machine.dtb
}

# The kernel would only note an unknown parameter, and carry on without it.
check_parameters() {
	local known name

	((${#params[@]})) || return 0
	known=$(modinfo -F parm "$1" | cut -d: -f1 | sort | xargs)
	for name in "${params[@]%%=*}"; do
		[[ " $known dyndbg " == *" ${name//-/_} "* ]] ||
			die "agx.ko has no parameter '$name'; it has: $known"
	done
}

# Prints the module's parameters, quoted for the kernel.
parameter_line() {
	local param

	printf force_probe=1
	for param in "${params[@]}"; do
		printf ' %s="%s"' "${param%%=*}" "${param#*=}"
	done
}

add_modules() {
	local release modules module built=()

	if [[ $kernel == debug ]]; then
		release=$(<"$RIG_KERNEL/build/include/config/kernel.release")
		mapfile -t built < <(sed "s|\(.*\)\.o$|$RIG_KERNEL/build/\1.ko|" \
			"$RIG_KERNEL/build/modules.order")
	else
		release=$(<"$RIG_KERNEL/release")
		cp -r "$RIG_KERNEL/preload" root/boot/
		[[ ! $RIG_SW_SYNC ]] || cp "$RIG_SW_SYNC/sw-sync.ko" root/boot/preload/
		[[ ! $RIG_FW_CFG ]] || cp "$RIG_FW_CFG/qemu_fw_cfg.ko" root/boot/preload/
	fi

	install -D -t root/boot/preload "$RIG_SLEEP_AID/sleep-aid.ko"

	modules=root/boot/modules/$release
	mkdir -p "$modules"
	if [[ $given_module ]]; then
		xz -dcf "$given_module" >"$modules/agx.ko"
		modinfo "$modules/agx.ko" &>/dev/null || die "'$given_module' is not a kernel module"
	else
		built+=("$BUILD/$driver"/{agx,kunit/agx_kunit}.ko)
	fi
	for module in "${built[@]}"; do
		[[ ! -e $module ]] ||
			aarch64-linux-gnu-objcopy --strip-debug "$module" "$modules/${module##*/}"
	done
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	depmod -b root/boot -m /modules "$release"
	check_parameters "$modules/agx.ko"

	printf "export %s='%s'\n" AGX_SOC "$soc" AGX_KO "${modules#root}/agx.ko" \
		AGX_KUNIT_KO "${modules#root}/agx_kunit.ko" >root/boot/settings
}

# Prints NAME=VALUE for a POSIX shell.
setting() {
	echo "$1='${2//\'/\'\\\'\'}'"
}

add_settings() {
	local parameters start=/tmp

	if [[ $share ]]; then
		echo "share /share 9p trans=virtio,cache=none,msize=512000" >>root/etc/fstab
		start=/share
	fi
	parameters=$(parameter_line)
	[[ ! $load ]] || echo "options agx $parameters" >root/etc/modprobe.d/agx.conf
	{
		setting LOAD "$load"
		setting PARAMETERS "$parameters"
		setting START_FOLDER "$start"
		setting SCAN_FOR_LEAKS "$kmemleak"
		setting SAVE_COUNTS "$coverage"
	} >>root/boot/settings

	cat >root/boot/command <<-COMMAND
		export PATH=/opt/agx/bin:/usr/bin:/usr/sbin HOME=/root XDG_RUNTIME_DIR=/run
		BASH_ARGV0=guest
		exec -- ${command[*]@Q}
	COMMAND
}

# The initramfs stays the guest's root. Debian's files are mounted on its /usr.
make_initramfs() {
	mkdir -p root/{boot/dev/shm,dev,etc/modprobe.d,opt/agx,proc,rig,root,run,share,sys,tmp,usr}
	chmod 1777 root/{tmp,boot/dev/shm}
	ln -s /proc/self/fd root/boot/dev/
	ln -s fd/0 root/boot/dev/stdin
	ln -s fd/1 root/boot/dev/stdout
	ln -s fd/2 root/boot/dev/stderr
	ln -s usr/bin usr/lib usr/sbin root/
	cp "$RIG/guest/init" root/
	cp "$RIG/guest/fstab" root/etc/
	cp "$RIG_ROOT/usr/bin/busybox" root/boot/
	cp -rL "$BUILD/guest/bin" root/opt/agx/
	cp "$BUILD/guest-agxctl/agxctl" root/opt/agx/bin/
	printf '%s\n' root:x:0:0::/root:/bin/bash nobody:x:65534:65534::/:/bin/sh >root/etc/passwd
	printf '%s\n' root:x:0: nogroup:x:65534: >root/etc/group
	add_modules
	add_settings
	(cd root && find . | cpio --quiet -o -H newc -R 0:0) >initramfs
}

# export_folder TAG FOLDER [OPTION]: offers a host folder to the guest.
export_folder() {
	qemu+=(-fsdev "local,id=$1,path=${2//,/,,},security_model=none,multidevs=remap${3:+,$3}"
		-device "virtio-9p-device,fsdev=$1,mount_tag=$1")
}

# follow PID FILE: copies a growing file to standard output for as long as the process lives.
follow() {
	tail --follow --lines=+1 --sleep-interval=0.05 --pid="$1" "$2" &
}

# Holds the stopped machine until its memory is saved. A kernel that crashes resets the machine.
offer_vmcore() {
	mkfifo monitor.{in,out} memory
	qemu+=(-device vmcoreinfo -no-shutdown
		-chardev "pipe,id=monitor,path=monitor" -mon "chardev=monitor,mode=control")
	save_vmcore <monitor.out >monitor.in &
}

# Speaks QEMU's machine protocol, on standard input and output.
save_vmcore() {
	local message

	echo '{"execute": "qmp_capabilities"}'
	while read -r message; do
		case $message in
		*'"SHUTDOWN"'*'"guest-reset"'*)
			# As ELF, since drgn cannot read QEMU's compressed dumps of an arm64 guest.
			cp --sparse=always memory "$vmcore" &
			echo '{"execute": "dump-guest-memory", "id": "saved",
			       "arguments": {"protocol": "file:memory", "paging": false}}'
			;;
		*'"error"'*)
			say "QEMU cannot save the guest's memory: $message"
			# Releases the copy, should QEMU never have opened the pipe.
			: <>memory
			;&
		*'"SHUTDOWN"'*'"guest-shutdown"'* | *'"saved"'*)
			echo '{"execute": "quit"}'
			;;
		esac
	done
	wait
}

# Boots the guest and passes its output through. Sets qemu_status.
boot() {
	local options="soc=$soc ${model_options[*]}" device pid

	# Slab debugging turns off the per-CPU arrays whose stale pointers hide the latest leaks.
	[[ ! $kmemleak ]] || append+=(slab_debug=Z hash_pointers=always)

	# In QEMU's options, a comma is written twice.
	device="agx,library=./libagxmodel.so,report=report,options=${options//,/,,}"
	[[ ! $trace ]] || device+=",trace=${trace//,/,,}"
	qemu_command -kernel "$RIG_KERNEL/Image" -dtb machine.dtb -initrd initramfs \
		-append "${KERNEL_ARGUMENTS[*]} ${append[*]}" \
		-chardev file,id=console,path=console,append=on -serial chardev:console \
		-device "$device"
	export_folder rig out
	export_folder usr "$RIG_ROOT/usr" readonly=on
	[[ ! $share ]] || export_folder share "$share"
	[[ ! $vmcore ]] || offer_vmcore
	if [[ $gdb ]]; then
		qemu+=(-S -gdb tcp:127.0.0.1:1234)
		say "waiting for: gdb-multiarch -ex 'target remote localhost:1234'"
	fi

	mkdir out
	touch console report out/{stdout,stderr}
	timeout --foreground --kill-after=5 "$timeout" "${qemu[@]}" </dev/null &>qemu.log &
	pid=$!
	follow "$pid" out/stdout
	follow "$pid" out/stderr >&2
	follow "$pid" report >&2
	[[ ! $dmesg ]] || follow "$pid" console >&2

	qemu_status=0
	wait "$pid" || qemu_status=$?
	wait
}

# A guest that stopped early has left none, and fails for that reason.
keep_counts() {
	[[ -s out/status ]] || return 0
	tar -xmf out/counts.tar
	find gcov -name '*.gcda' -exec aarch64-linux-gnu-gcov --stdout --relative-only \
		--source-prefix "$SOURCE" {} + >"$(mktemp "$coverage/XXXXXX.gcov")" ||
		die "gcov cannot read the counts"
}
