# SPDX-License-Identifier: GPL-2.0-only

subdir-ccflags-y += -I$(src)

obj-m += agx.o
agx-y := $(patsubst $(src)/%.c,%.o,$(wildcard $(addprefix $(src)/,$(addsuffix /*.c,drm uapi sched tvb fw fw/g16 mmu))))

ifneq ($(CONFIG_KUNIT),)
obj-m += kunit/
endif
