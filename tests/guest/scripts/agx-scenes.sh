# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What Debian's Mesa draws in the tests and in the demonstration.

# The lowest ceiling that the driver takes, which leaves a new TVB no room to grow.
# shellcheck disable=SC2034 # for the scripts that source this one
SMALLEST_TVB=11

is_a18_pro() {
	grep -qs t8140 /sys/bus/platform/drivers/agx/*/of_node/compatible
}

# Mesa makes a product's name up from the generation, which is right only for the M4.
gpu_name() {
	if is_a18_pro; then
		echo "(G17P "
	else
		echo "Apple M4 (G16G "
	fi
}

draw_small_frames() {
	agx-gles 50 100
}

draw_millions_of_triangles() {
	agx-gles 3 2000000 "$@"
}

run_vkmark() {
	vkmark --winsys headless --size 640x480 --benchmark vertex:duration=0.5 \
		--benchmark texture:duration=0.5 --benchmark clear:duration=0.5
}

expect_software_rendering() {
	local devices

	contains "$(agx-gles)" "renderer: llvmpipe"
	devices=$(vulkaninfo --summary | grep deviceName)
	contains "$devices" llvmpipe
	expect "no Apple GPU in: $devices" test "${devices/Apple/}" = "$devices"
}
