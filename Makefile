# SPDX-License-Identifier: GPL-2.0-only

KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= stock

.PHONY: all module
all:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

module:
	@tests/rig/build-module $(KERNEL) $(OBJ)
