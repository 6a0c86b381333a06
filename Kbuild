# SPDX-License-Identifier: GPL-2.0-only

# Say what the kernel lacks before the compiler does. "make clean" has no configuration to check.
ifdef CONFIG_CC_VERSION_TEXT
agx-obstacle := $(shell $(src)/packaging/check-kernel $(objtree))
$(if $(agx-obstacle),$(error $(agx-obstacle)))
endif

subdir-ccflags-y += -I$(src)
CFLAGS_drm/agx_probe.o = -DAGX_VERSION='$(shell sed -n s/^PACKAGE_VERSION=//p $(src)/dkms.conf)'

obj-m += agx.o
agx-y := $(patsubst $(src)/%.c,%.o,$(wildcard $(addprefix $(src)/,$(addsuffix /*.c,drm uapi sched tvb fw fw/g16 mmu))))

ifneq ($(CONFIG_KUNIT),)
obj-m += kunit/
endif
